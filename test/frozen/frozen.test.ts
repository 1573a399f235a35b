import { readFileSync } from "node:fs";
import { join } from "node:path";
import { differences } from "./differences";
import { APP_NAMES, AppRecord, byAddress, recordApp } from "./record-app";
import { recordNames } from "./record-names";

// A failure here would reach users as a replaced pool or a broken program. See docs/compatibility.md.

const released = (name: string) => JSON.parse(readFileSync(join(__dirname, "released", `${name}.json`), "utf8"));

test.each(APP_NAMES)("the frozen %s app gives the addresses, arguments and files that were released", (name) => {
  expect(differences(released(name), recordApp(name))).toEqual([]);
});

test("every released rule id, flag, exit code and report field is still there", () => {
  const current = recordNames();
  expect(released("names").filter((name: string) => !current.includes(name))).toEqual([]);
});

test("every released prop of a construct is named in a frozen app", () => {
  const apps = APP_NAMES.map((name) => readFileSync(join(__dirname, "apps", `${name}.ts`), "utf8"));
  const words = new Set(apps.join("\n").match(/\w+/g));
  // These go to the output as they are, or come from the library.
  const notResolved = /^(ControllerConfig|Huaweicloud|Rhcs|Impact|ChangeImpact)/;
  const structs = Object.values<any>(released("api").types).filter(
    ({ datatype, name }) => datatype && !notResolved.test(name),
  );
  const props = structs.flatMap(({ name, properties = [] }) => properties.map((prop: any) => [name, prop.name]));
  expect(props.length).toBeGreaterThan(500);
  expect(props.filter(([, prop]) => !words.has(prop)).map((names) => names.join("."))).toEqual([]);
});

describe("the comparison", () => {
  const appOf = (name: string, size: number, more: object = {}): AppRecord => ({
    stacks: {
      prod: byAddress({
        resource: { template: { [name]: { size } }, group: { web: { template: `\${template.${name}.id}` } } },
        ...more,
      }),
    },
    files: { "a.yaml": "a" },
  });
  const move = (from: string, to: string) => ({ from: `template.${from}`, to: `template.${to}` });

  test("finds a new default, a new resource and a changed file", () => {
    const current = { ...appOf("web", 100, { data: { partition: { own: {} } } }), files: { "a.yaml": "b" } };
    expect(differences(appOf("web", 80), current)).toEqual([
      "stacks > prod > template.web > size was 80 and is 100",
      "stacks > prod > data.partition.own is new",
      'files > a.yaml was "a" and is "b"',
    ]);
  });

  test("finds a new address, unless moved blocks lead to it from the released one", () => {
    const before = appOf("web", 80);
    expect(differences(before, appOf("web2", 80))).toContain("stacks > prod > template.web is gone");
    expect(differences(before, appOf("web2", 80, { moved: [move("other", "web2")] }))).not.toEqual([]);
    expect(differences(before, appOf("web2", 80, { moved: [move("web", "web2")] }))).toEqual([]);
    expect(differences(before, appOf("web3", 80, { moved: [move("web", "web2"), move("web2", "web3")] }))).toEqual([]);
  });
});
