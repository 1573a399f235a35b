// Three stacks with no provider, for fleet.test.ts: one fails while another is in the middle of its apply.
import { resolve } from "node:path";
import { App, DataResource, TerraformStack } from "cdktf";

const app = new App();

function stackThatRuns(name: string, command: string): TerraformStack {
  const stack = new TerraformStack(app, name);
  new DataResource(stack, "step", { provisioners: [{ type: "local-exec", command, workingDir: resolve() }] });
  return stack;
}

const failing = stackThatRuns("a-failing", "until [ -e started ]; do sleep 0.1; done; exit 1");
stackThatRuns("b-running", "touch started; sleep 60");
const waiting = stackThatRuns("c-waiting", "true");
if (process.env.DEPENDS) waiting.addDependency(failing);
app.synth();
