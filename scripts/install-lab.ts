// Installs the programs of the live suite in .lab/, unless they are there already.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const CLI_SOURCE = "test/live/cli";
const CONDA_PACKAGES = [
  "terraform=1.15.5",
  "terraform-provider-aws=6.25.0",
  // The bindings are of 4.55, which conda-forge does not have. The schema of a node pool is the same in both.
  "terraform-provider-azurerm=4.59.0",
  "terraform-provider-kubernetes=2.38.0",
  "terraform-provider-helm=3.1.1",
  "flux=2.8.8",
  "kubernetes-server=1.34.3",
  "kubernetes-client=1.34.3",
  "etcd=3.4.16",
  "moto=5.1.22",
  "actionlint=1.7.12",
  "flask",
  "flask-cors",
  "openssl",
];

function run(command: string, args: string[], cwd?: string): void {
  const { status, error } = spawnSync(command, args, { cwd, stdio: "inherit" });
  if (error) console.error(`The live suite needs ${command} on the PATH: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function installOnce(folder: string, pins: string, install: (path: string) => void): void {
  const path = resolve(".lab", folder);
  const stamp = `${path}.pins`;
  if (existsSync(path) && existsSync(stamp) && readFileSync(stamp, "utf8") === pins) return;
  for (const stale of [stamp, path]) rmSync(stale, { recursive: true, force: true });
  install(path);
  writeFileSync(stamp, pins);
}

mkdirSync(".lab", { recursive: true });
installOnce("conda", CONDA_PACKAGES.join("\n"), (path) =>
  run("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    path,
    "--override-channels",
    "-c",
    "conda-forge",
    ...CONDA_PACKAGES,
  ]),
);
installOnce("cli", readFileSync(join(CLI_SOURCE, "package-lock.json"), "utf8"), (path) => {
  cpSync(CLI_SOURCE, path, { recursive: true });
  run("npm", ["ci", "--no-audit", "--no-fund", "--loglevel=error"], path);
});
