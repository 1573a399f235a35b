// Apps outside the checkout, which get the library as its users do.
import { copyFileSync, linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ModuleKind, ScriptTarget, transpile } from "typescript";
import { ROOT, run, RunOptions, scratch } from "./lab/programs";

export const OUR_MODULES = join(ROOT, "node_modules");
/** What test/live/packages pins. */
export const LAB_MODULES = join(ROOT, ".lab/packages/node_modules");
/** A package manager needs the real environment, for its registry and its cache. */
export const REAL_ENV = process.env;

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

/** `name@version` for each, as installed in `modules`. */
export function pinnedTo(modules: string, ...names: string[]): string[] {
  return names.map((name) => `${name}@${readJson(modules, name, "package.json").version}`);
}

/** Runs the release's packaging on what is compiled, and gives the folder that it wrote. */
export async function packaged(...args: string[]): Promise<string> {
  const outdir = scratch();
  await run(process.execPath, ["--require", "tsx/cjs", "scripts/package.ts", "--outdir", outdir, ...args]);
  return outdir;
}

export async function tarballOf(target: "js" | "cdktn"): Promise<string> {
  const folder = join(await packaged(target), target);
  return join(folder, readdirSync(folder)[0]);
}

export function folderWith(files: Record<string, string | object>, folder = scratch()): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

export async function npmAppWith(...packages: string[]): Promise<string> {
  const cwd = folderWith({ "package.json": { private: true, jest: { preset: "ts-jest" } } });
  await run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", ...packages], { cwd, env: REAL_ENV });
  return cwd;
}

export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

/** Hard links, as bindings are hundreds of megabytes, and behind a symbolic link they would load another framework. */
export function lendPackages(app: string, modules: string, ...names: string[]): void {
  for (const file of names.flatMap((name) => filesIn(join(modules, name)).map((path) => join(name, path)))) {
    const [from, to] = [join(modules, file), join(app, "node_modules", file)];
    mkdirSync(dirname(to), { recursive: true });
    try {
      linkSync(from, to);
    } catch {
      // The app is on another file system.
      copyFileSync(from, to);
    }
  }
}

export function lendTools(app: string, ...names: string[]): void {
  for (const name of names) {
    mkdirSync(dirname(join(app, "node_modules", name)), { recursive: true });
    symlinkSync(join(OUR_MODULES, name), join(app, "node_modules", name));
  }
}

export function asCommonJs(typescript: string): string {
  return transpile(typescript, { module: ModuleKind.CommonJS, target: ScriptTarget.ES2022, esModuleInterop: true });
}

export function node(cwd: string, program: string, options: RunOptions = {}) {
  return run(process.execPath, ["--eval", program], { cwd, ...options });
}

/** What a program that must fail says. */
export async function failureOf(cwd: string, program: string): Promise<string> {
  return (await node(cwd, program, { allow: [1] })).stderr;
}

export function managedK8s(cwd: string, args: string[], allow = [0]) {
  return run(join(cwd, "node_modules/.bin/managed-k8s"), args, { cwd, allow });
}

/** The errors in these files and in the declarations that they lead to, but for other packages' own. */
export async function typeErrors(cwd: string, ...args: string[]): Promise<string[]> {
  const options = ["--noEmit", "--strict", "--target", "es2022", "--esModuleInterop", "--types", "node"];
  const tsc = [join(OUR_MODULES, "typescript/bin/tsc"), ...options, "--typeRoots", join(OUR_MODULES, "@types")];
  const { stdout } = await run(process.execPath, [...tsc, ...args], { cwd, allow: [0, 2] });
  const isTheirs = (line: string) => /^\S*node_modules\/(?!\S*-managed-k8s\/)/.test(line);
  return stdout.split("\n").filter((line) => /^\S/.test(line) && !isTheirs(line));
}

export async function publintFindings(tarball: string): Promise<string> {
  const { stdout } = await run(join(OUR_MODULES, ".bin/publint"), ["run", tarball, "--strict"], { allow: [0, 1] });
  return stdout;
}

/** An app that needs only the Helm bindings, and loads the bundled YAML writer. The framework is cdktf. */
export const FLUX_APP = `
import { HelmProvider } from "@cdktf/provider-helm/lib/provider/index.js";
import { App, TerraformStack } from "cdktf";
import { Cluster, FluxConfiguration, FluxSource } from "cdktf-managed-k8s";

const app = new App();
const stack = new TerraformStack(app, "prod");
new HelmProvider(stack, "helm");
new FluxConfiguration(stack, "gitops", {
  cluster: Cluster.kubernetes(),
  name: "platform",
  source: FluxSource.git({ url: "https://example.com/fleet.git", branch: "main" }),
  kustomizations: [{ name: "apps", path: "./apps" }],
});
app.synth();
`;

/** Prints a stack with one pool, whose kubelet setting needs a bundled writer on EKS. */
const poolIn = (cluster: string) => `
  const { Testing } = require("cdktf");
  const { Cluster, ManagedNodePool } = require("cdktf-managed-k8s");
  console.log(Testing.synthScope((stack) => new ManagedNodePool(stack, "web", { cluster: ${cluster}, kubelet: { maxPods: 30 } })));`;
export const EKS_POOL = poolIn('Cluster.eks({ name: "prod", subnetIds: ["subnet-1"] })');
export const AKS_POOL = poolIn('Cluster.aks({ id: "${var.id}" })');
