import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pinned, ROOT, run, scratch } from "./lab/programs";

async function findingsIn(workflow: string): Promise<string> {
  const file = join(scratch(), "workflow.yml");
  writeFileSync(file, workflow);
  return (await run(pinned("actionlint"), [file], { allow: [0, 1] })).stdout;
}

test("the manual's pull-request workflow passes actionlint", async () => {
  const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/impact.md"), "utf8"))!;
  expect(await findingsIn(workflow)).toBe("");
  expect(await findingsIn(workflow.replace("github.event", "github.evnt"))).toContain('"evnt" is not defined');
});
