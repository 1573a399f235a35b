import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Installs the pinned aws-cdk-lib, unless it is there. It is large, and nothing else in the project needs it. */
export function installAwsCdk(): void {
  const { dependencies } = require("./package.json") as { dependencies: Record<string, string> };
  if (Object.entries(dependencies).every(([name, version]) => installedVersion(name) === version)) return;
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: __dirname, stdio: "inherit" });
}

function installedVersion(name: string): string | undefined {
  const manifest = join(__dirname, "node_modules", name, "package.json");
  return existsSync(manifest) ? (JSON.parse(readFileSync(manifest, "utf8")) as { version: string }).version : undefined;
}
