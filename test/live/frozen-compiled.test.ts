import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./lab/programs";
import { Reader } from "./manual/reader";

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
