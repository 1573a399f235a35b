// One measured process: `plan-scenario impact|parse PLAN`. It prints its peak memory in KiB.
import { readFileSync } from "node:fs";

const COMMAND = "../../lib/cli/run";
const [name, plan] = process.argv.slice(2);

if (name === "parse") {
  JSON.parse(readFileSync(plan, "utf8"));
} else {
  const { runCli } = require(COMMAND) as typeof import("../src/cli/run");
  const { stdout } = runCli(["impact", plan]);
  if (!stdout?.includes("\nroll ") || !stdout.includes("\nreboot ")) throw new Error("The plan was not judged");
  if (Object.keys(require.cache).some((file) => /node_modules.@?cdktf/.test(file))) throw new Error("cdktf was loaded");
}
console.log(process.resourceUsage().maxRSS);
