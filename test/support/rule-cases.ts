import { poolRuleCatalog } from "../../src/nodepools/catalog";
import { addPool, errorLines, Platform, PropsIn, synthStack } from "./synth";

/** A rule's id, the start of the message that it must give, and props that break it. */
export type RuleCase = [id: string, message: string, props: PropsIn];

interface RuleCases {
  errors: RuleCase[];
  warnings: RuleCase[];
  /** Rules tested in another file, or not needed, each with where or why. */
  elsewhere: Record<string, string>;
  /** Ids run from 1 to this, with no gaps. */
  lastId: number;
}

export function testRules(platform: Platform, { errors, warnings, elsewhere, lastId }: RuleCases) {
  const synth = (props: PropsIn, waive?: string[]) =>
    synthStack((stack) => addPool(stack, platform, { ...(typeof props === "function" ? props(stack) : props), waive }));
  const expectLine = (lines: string[], id: string, message: string) => {
    expect(lines.map((line) => /\[([A-Z]+-\d{3})\]; ./.exec(line)?.[1] ?? line)).toEqual(lines.map(() => id));
    expect(lines).toContainEqual(expect.stringContaining(`prod/web: ${message}`));
  };

  test.each(errors)("%s refuses: %s", (id, message, props) => {
    expectLine(
      errorLines(() => synth(props)),
      id,
      message,
    );
    expect(() => synth(props, [id])).not.toThrow();
  });

  test.each(warnings)("%s warns: %s", (id, message, props) => {
    expectLine(synth(props).warnings, id, message);
    expect(synth(props, [id]).warnings).toEqual([]);
  });

  test("every rule has a case or a reason", () => {
    const prefix = platform.toUpperCase();
    const covered = new Set([...errors, ...warnings].map(([id]) => id).concat(Object.keys(elsewhere)));
    const numbered = Array.from({ length: lastId }, (_, index) => `${prefix}-${String(index + 1).padStart(3, "0")}`);
    const listed = poolRuleCatalog().map(({ id }) => id);
    const due = [...numbered, ...listed.filter((id) => id.startsWith(prefix))];
    expect(due.filter((id) => !covered.has(id))).toEqual([]);
  });
}

export function many<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function manyEntries(count: number, prefix = "k"): Record<string, string> {
  return Object.fromEntries(many(count, (index) => [`${prefix}${index}`, "v"]));
}
