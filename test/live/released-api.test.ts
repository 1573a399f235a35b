import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { recordApi } from "../frozen/record-api";
import { ROOT, run, scratch } from "./lab/programs";
import { Reader } from "./manual/reader";

const RELEASED = JSON.parse(readFileSync(join(ROOT, "test/frozen/released/api.json"), "utf8"));

/** A package with only the assembly. The real one would make jsii-diff load every optional peer. */
function packageOf(assembly: any): string {
  const folder = scratch();
  const { name, version, dependencies } = assembly;
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, version, dependencies, jsii: {} }));
  writeFileSync(join(folder, ".jsii"), JSON.stringify(assembly));
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return folder;
}

async function breaksOf(assembly: object): Promise<string[]> {
  const args = [
    require.resolve("jsii-diff/bin/jsii-diff"),
    packageOf(RELEASED),
    packageOf(assembly),
    "--keys",
    "--error-on=all",
  ];
  const { stderr, status } = await run(process.execPath, args, { allow: [0, 1] });
  return status === 0 ? [] : stderr.trim().split("\n");
}

test("jsii-diff finds no break of the released API", async () => {
  expect(await breaksOf(recordApi())).toEqual([]);
});

test("it does find a prop that is gone, and one that is now required", async () => {
  const broken: any = recordApi();
  const props = broken.types["cdktf-managed-k8s.ManagedNodePoolProps"];
  props.properties = props.properties.filter(({ name }: any) => name !== "spot");
  delete props.properties.find(({ name }: any) => name === "labels").optional;
  const breaks = (await breaksOf(broken)).join("\n");
  expect(breaks).toContain("[removed:cdktf-managed-k8s.ManagedNodePoolProps.spot]");
  expect(breaks).toMatch(/labels.*\[strengthened:cdktf-managed-k8s.ManagedNodePool/);
});

// The unit tests run them on the source. Users get it compiled and bundled.
test("the frozen apps give what was released on the compiled library too", async () => {
  const reader = new Reader().write({
    "compare.ts": `import { differences } from "./frozen/differences";
      import { APP_NAMES, recordApp } from "./frozen/record-app";
      const found = APP_NAMES.flatMap((name) => differences(require(\`./frozen/released/\${name}.json\`), recordApp(name)));
      console.log(JSON.stringify({ found, library: require.resolve("cdktf-managed-k8s") }));`,
  });
  cpSync(join(ROOT, "test/frozen"), join(reader.folder, "frozen"), { recursive: true });
  const { stdout } = await reader.shell("node --require tsx/cjs compare.ts");
  expect(JSON.parse(stdout)).toEqual({ found: [], library: join(ROOT, "lib/index.js") });
});
