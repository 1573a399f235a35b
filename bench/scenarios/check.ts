import { count, folder } from "./shared";

const { runCli } = require("../../lib/cli/run") as typeof import("../../src/cli/run");
const { stdout = "", status } = runCli(["check", folder]);
if (status !== 0 || !stdout.includes(`Checked ${count} manifests`)) throw new Error(`check did not pass:\n${stdout}`);
