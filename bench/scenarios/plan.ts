import { readFileSync } from "node:fs";
import { folder, variant } from "./shared";

const plan = `${folder}/plan.json`;

if (variant === "parse") {
  JSON.parse(readFileSync(plan, "utf8"));
} else {
  const { runCli } = require("../../lib/cli/run") as typeof import("../../src/cli/run");
  const { stdout } = runCli(["impact", plan]);
  if (!stdout?.includes("\nroll ") || !stdout.includes("\nreboot ")) throw new Error("The plan was not judged");
  if (Object.keys(require.cache).some((file) => /node_modules.@?cdktf/.test(file))) throw new Error("cdktf was loaded");
}
