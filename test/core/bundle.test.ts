import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ModuleKind, ScriptTarget, transpile } from "typescript";
import * as library from "../../src";
import { SHAPES } from "../../src/generated/shapes";

const root = mkdtempSync(join(tmpdir(), "bundle-"));

/** What a program prints, in a process of its own beside the bundled library. */
function printedBy(program: string, ...options: string[]): any {
  return JSON.parse(execFileSync(process.execPath, [...options, "--eval", program], { cwd: root, encoding: "utf8" }));
}

const inStack = (body: string) => `
  const { Cluster, ManagedNodePool } = require("./lib");
  const stack = new (require("cdktf").TerraformStack)(new (require("cdktf").App)(), "prod");
  const eks = Cluster.eks({ name: "prod", subnetIds: ["subnet-0a1b2c3d"] });
  ${body}`;

beforeAll(() => {
  const options = { module: ModuleKind.CommonJS, target: ScriptTarget.ES2022, esModuleInterop: true };
  for (const file of readdirSync("src", { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".ts") || /^(adopt|cli)\b/.test(file)) continue;
    const path = join(root, "lib", file.replace(/ts$/, "js"));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, transpile(readFileSync(join("src", file), "utf8"), options));
  }
  for (const folder of ["node_modules", "chart"]) symlinkSync(resolve(folder), join(root, folder), "junction");
  const program = `require("./scripts/bundle").bundle(${JSON.stringify(join(root, "lib"))})`;
  execFileSync(process.execPath, ["--require", "tsx/cjs", "--eval", program]);
});
afterAll(() => rmSync(root, { recursive: true }));

test("an EKS pool loads four of the library's files", () => {
  const program = inStack(`
    new ManagedNodePool(stack, "web", { cluster: eks, kubelet: { maxPods: 25 } });
    const paths = Object.keys(require.cache).map((path) => require("path").relative("lib", path).replaceAll("\\\\", "/"));
    console.log(JSON.stringify(paths.filter((path) => !path.startsWith(".."))));`);
  expect(printedBy(program)).toEqual(["index.js", "bundles/api.js", "bundles/pools.js", "bundles/eks.js"]);
});

test("an ES module can import each export by name", () => {
  const program = `import * as all from "./lib/index.js"; console.log(JSON.stringify(Object.keys(all)))`;
  expect(printedBy(program, "--input-type=module")).toEqual(expect.arrayContaining(Object.keys(library)));
});

test("a module's own path gives the same module, and does not run the rest of its bundle", () => {
  const program = `
    const { SHAPES } = require("./lib/generated/shapes");
    const loadsFramework = require.resolve("cdktf") in require.cache;
    const isSame = require("./lib/cluster/cluster").Cluster === require("./lib").Cluster;
    console.log(JSON.stringify({ SHAPES, loadsFramework, isSame }));`;
  expect(printedBy(program)).toEqual({ SHAPES, loadsFramework: false, isSame: true });
});

test("modules outside the bundles work with them, and find the chart", () => {
  const program = inStack(`
    const { FluxConfiguration, FluxSource } = require("./lib");
    const source = FluxSource.git({ url: "https://example.com/fleet.git", branch: "main" });
    new FluxConfiguration(stack, "gitops", { cluster: eks, name: "platform", source, kustomizations: [{ name: "apps" }] });
    console.log(JSON.stringify(stack.node.findChild("ManagedK8sChart").path));`);
  expect(printedBy(program)).toMatch(/ManagedK8sChart.v1$/);
});
