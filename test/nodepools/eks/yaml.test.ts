import fc from "fast-check";
import { stringify } from "yaml";
import { toYaml } from "../../../src/nodepools/eks/user-data/yaml";

const byLibrary = (data: unknown) => stringify(data, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false });

test("every short text is written as the YAML library writes it, as a key and as a value", () => {
  const letters = [..."01eExbny._-%/: "];
  const longer = (texts: string[]) => texts.flatMap((text) => letters.map((letter) => text + letter));
  const words = ["", "Yes", "NO", "on", "Off", "null", "True", "2001-12-14", "1e-3", "0x_f", "0o7", "k".repeat(1025)];
  const texts = [...words, ...letters, ...longer(letters), ...longer(longer(letters))];
  const differing = texts
    .flatMap((text) => [{ [text]: 1 }, { key: text }])
    .filter((data) => toYaml(data) !== byLibrary(data));
  expect(differing).toEqual([]);
});

test("nested data is written as the YAML library writes it", () => {
  const word = fc.stringMatching(/^[a-e01][a-e01./%_-]{0,6}$/);
  const odd = fc.constantFrom(-0, 0.5, 1e21, null, undefined, "a b");
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, word, fc.integer(), fc.boolean(), odd, tie("list"), tie("map")),
    list: fc.array(tie("value"), { maxLength: 2 }),
    map: fc.dictionary(word, tie("value"), { maxKeys: 2, noNullPrototype: true }),
  }));
  fc.assert(
    fc.property(map, (data) => toYaml(data) === byLibrary(data)),
    { numRuns: 3000 },
  );
});
