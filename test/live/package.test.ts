import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run, scratch } from "./lab/programs";

// npm needs the real environment, for its registry and its cache.
const env = process.env;
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const atOurVersion = (...names: string[]) => names.map((name) => `${name}@${manifest.devDependencies[name]}`);

/** A git repository with the files of the working tree, so that what is not committed yet is tested too. */
async function repository(): Promise<string> {
  const folder = scratch();
  const { stdout } = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { env });
  for (const file of stdout.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "--all"], [...identity, "commit", "-m", "test"]])
    await run("git", args, { cwd: folder });
  return folder;
}

async function appWith(...packages: string[]): Promise<string> {
  const cwd = scratch();
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, jest: { preset: "ts-jest" } }));
  await run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", ...packages], { cwd, env });
  return cwd;
}

const node = (cwd: string, program: string) => run(process.execPath, ["--eval", program], { cwd, allow: [0, 1] });
const bindingsIn = (app: string) => readdirSync(join(app, "node_modules/@cdktf"));
const poolIn = (cluster: string) => `
  const { Testing } = require("cdktf");
  const { Cluster, ManagedNodePool } = require("cdktf-managed-k8s");
  console.log(Testing.synthScope((stack) => new ManagedNodePool(stack, "web", { cluster: ${cluster}, kubelet: { maxPods: 30 } })));`;
const EKS_POOL = poolIn('Cluster.eks({ name: "prod", subnetIds: ["subnet-1"] })');
const AKS_POOL = poolIn('Cluster.aks({ id: "${var.id}" })');

describe("from a tarball, with only the AWS bindings", () => {
  let app: string;

  beforeAll(async () => {
    const folder = scratch();
    const { stdout } = await run("npm", ["pack", "--silent", "--pack-destination", folder], { env });
    const tools = atOurVersion("@cdktf/provider-aws", "jest", "ts-jest", "@types/jest", "@types/node", "typescript");
    app = await appWith(join(folder, stdout.trim()), ...tools);
    // Each TypeScript block of the README starts with the name of its file.
    for (const [, code, name] of readFileSync(join(ROOT, "README.md"), "utf8").matchAll(
      /```ts\n(\/\/ (\S+)\n[^]*?)```/g,
    )) {
      writeFileSync(join(app, name), code);
    }
    const compilerOptions = { strict: true, target: "es2022", module: "commonjs", esModuleInterop: true, noEmit: true };
    writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  }, 600_000);

  test("the README's stack passes the README's tests", async () => {
    expect(bindingsIn(app)).toEqual(["provider-aws"]);
    const { stdout } = await run("npx", ["jest", "--json", "--ci=false"], { cwd: app });
    expect(JSON.parse(stdout)).toMatchObject({ numPassedTests: 2, numTotalTests: 2 });
    const snapshot = readFileSync(join(app, "__snapshots__/stack.test.ts.snap"), "utf8");
    expect(snapshot).toContain('"http_tokens": "required"');
    expect(snapshot).not.toContain(app);
  });

  test("its types need no other bindings", async () => {
    const { stdout } = await run("npx", ["tsc"], { cwd: app, allow: [0, 2] });
    expect(stdout.split("\n").filter((line) => /cdktf-managed-k8s|^stack/.test(line))).toEqual([]);
  });

  test("the bundled parsers are there", async () => {
    expect((await node(app, EKS_POOL)).stdout).toContain('"user_data"');
  });

  test("a manifest needs no bindings until it is applied, and the command checks it", async () => {
    const program = (cluster: string) => `
      const { Testing } = require("cdktf");
      const { Cluster, FileContents, MachineConfigManifest } = require("cdktf-managed-k8s");
      const files = [{ path: "/usr/a", contents: FileContents.text("a".repeat(99)) }];
      Testing.synthScope((stack) => console.log(new MachineConfigManifest(stack, "a", { name: "a", role: "worker", files, cluster: ${cluster} }).yaml));`;
    const { stdout: yaml } = await node(app, program("undefined"));
    expect(yaml).toContain("compression: gzip");
    writeFileSync(join(app, "a.yaml"), yaml);
    const args = ["check", "--fail-on", "warning", "a.yaml"];
    expect(await run(join(app, "node_modules/.bin/managed-k8s"), args, { cwd: app, allow: [1] })).toMatchObject({
      stdout: expect.stringMatching(/^a\.yaml:13: warning: .*MCO-026/),
    });
    expect((await node(app, program("Cluster.kubernetes()"))).stderr).toContain(
      "run: npm install @cdktf/provider-kubernetes",
    );
  });

  test("the chart for Flux's objects is there, and Flux says what to install", async () => {
    expect(readdirSync(join(app, "node_modules/cdktf-managed-k8s/chart/templates"))).toEqual(["objects.yaml"]);
    const { stderr } = await node(
      app,
      `const { Cluster, FluxConfiguration, FluxSource } = require("cdktf-managed-k8s");
      const props = { cluster: Cluster.kubernetes(), name: "a", source: FluxSource.oci({ url: "oci://a/b" }), kustomizations: [{ name: "a" }] };
      require("cdktf").Testing.synthScope((stack) => new FluxConfiguration(stack, "a", props));`,
    );
    expect(stderr).toContain("run: npm install @cdktf/provider-helm");
  });

  test("ROSA and CCE pools need no bindings", async () => {
    const { stdout } = await node(
      app,
      `const { Cluster, ManagedNodePool } = require("cdktf-managed-k8s");
      const clusters = [Cluster.rosa({ id: "a", subnetIds: ["b"] }), Cluster.cce({ id: "a", keyPair: "b" })];
      console.log(require("cdktf").Testing.synthScope((stack) =>
        clusters.map((cluster, index) => new ManagedNodePool(stack, "p" + index, { cluster, instanceTypes: ["c"] }))));`,
    );
    expect(Object.keys(JSON.parse(stdout).resource)).toEqual(["huaweicloud_cce_node_pool", "rhcs_hcp_machine_pool"]);
  });

  test("an AKS pool says what to install", async () => {
    expect((await node(app, AKS_POOL)).stderr).toContain("run: npm install @cdktf/provider-azurerm");
  });
});

test("from a git URL, with only the Azure bindings, an AKS pool works and an EKS pool says what to install", async () => {
  const app = await appWith(`git+file://${await repository()}`, ...atOurVersion("@cdktf/provider-azurerm"));
  expect(bindingsIn(app)).toEqual(["provider-azurerm"]);
  const [pool] = Object.values(
    JSON.parse((await node(app, AKS_POOL)).stdout).resource.azurerm_kubernetes_cluster_node_pool,
  );
  expect(pool).toMatchObject({ kubernetes_cluster_id: "${var.id}", max_pods: 30 });
  expect((await node(app, EKS_POOL)).stderr).toContain("run: npm install @cdktf/provider-aws");
});
