import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { filesIn, folderWith, node, OUR_MODULES, packaged, readJson } from "./installed-apps";
import { ROOT, run, RunOptions, scratch } from "./lab/programs";

const PYTHON_SOURCE = join(__dirname, "python");
const TYPES = Object.values<any>(readJson(ROOT, ".jsii").types);
const SAME_APP = `
  const { HelmProvider } = require("@cdktf/provider-helm/lib/provider");
  const { App, TerraformOutput, TerraformStack, TerraformVariable } = require("cdktf");
  const lib = require("./lib");
  const app = new App();
  const stack = new TerraformStack(app, "prod");
  new lib.RhcsProvider(stack, "rhcs");
  new HelmProvider(stack, "helm");
  const id = new TerraformVariable(stack, "cluster_id", { type: "string" }).stringValue;
  const pool = new lib.ManagedNodePool(stack, "web", {
    cluster: lib.Cluster.rosa({ id, subnetIds: ["subnet-1"] }),
    instanceTypes: ["m7i.xlarge"],
    autoscaling: { min: 2, max: 10 },
    labels: { team_name: "web" },
    taints: [{ key: "dedicated", effect: lib.TaintEffect.NO_SCHEDULE }],
  });
  pool.resource.addOverride("auto_repair", false);
  const flux = new lib.FluxConfiguration(stack, "gitops", {
    cluster: lib.Cluster.kubernetes(),
    name: "platform",
    source: lib.FluxSource.git({ url: "https://example.com/fleet.git", branch: "main" }),
    kustomizations: [{ name: "apps", path: "./apps", prune: true }],
    dependsOn: [pool],
  });
  const files = [{ path: "/etc/chrony.conf", contents: lib.FileContents.text("pool ntp.example.com\\n") }];
  const chrony = new lib.MachineConfigManifest(stack, "chrony", { name: "99-chrony", role: "worker", files });
  new TerraformOutput(stack, "yaml", { value: chrony.yaml });
  new TerraformOutput(stack, "types", { value: flux.resources.map((each) => each.terraformResourceType) });
  app.synth();`;

let dist: string;

beforeAll(async () => (dist = await packaged("--code-only", "python", "java", "dotnet", "go")));

describe.each([
  ["python", "setup.py", /\.py$/, /^class (\w+)/gm],
  ["java", "pom.xml", /\.java$/, /^public (?:abstract )?(?:class|enum|interface) (\w+)/gm],
  ["dotnet", ".csproj", /\.cs$/, /^ {4}public (?:abstract )?(?:class|enum|interface) (\w+)/gm],
  ["go", "go.mod", /\.go$/, /^type (\w+) /gm],
])("the code for %s", (language, project, source, declaration) => {
  const textOf = (isWanted: (file: string) => boolean) =>
    filesIn(join(dist, language))
      .filter(isWanted)
      .map((file) => readFileSync(join(dist, language, file), "utf8"))
      .join("\n");

  test("declares every type of the API", () => {
    const code = textOf((file) => source.test(file));
    const declared = new Set(Array.from(code.matchAll(declaration), ([, name]) => name));
    expect(TYPES.map(({ name }) => name).filter((name) => !declared.has(name))).toEqual([]);
  });

  test("depends on cdktf 0.21, and on no bindings", () => {
    const dependencies = textOf((file) => file.endsWith(project));
    expect(dependencies).toMatch(/cdktf\b[^]{0,40}0\.21\.0/i);
    expect(dependencies).not.toMatch(/provider/i);
  });
});

test("no argument that may be left out has a field that may not, which Python would always ask for", () => {
  const hasRequiredField = (fqn: string): boolean => {
    const { datatype, properties = [], interfaces = [] } = TYPES.find((type) => type.fqn === fqn) ?? {};
    return datatype && (properties.some(({ optional }: any) => !optional) || interfaces.some(hasRequiredField));
  };
  const lastArguments = TYPES.flatMap(({ methods = [], initializer }) => [...methods, initializer]).map((method) =>
    method?.parameters?.at(-1),
  );
  expect(lastArguments.filter((last) => last?.optional && hasRequiredField(last.type.fqn))).toEqual([]);
});

describe("in Python", () => {
  let python: (args: string[], options: RunOptions) => ReturnType<typeof run>;

  beforeAll(async () => {
    // No Python registry is in reach, so the packages that the app needs are generated too.
    const others = scratch();
    const packages = ["constructs", "cdktf", "@cdktf/provider-helm"].map((name) => join(OUR_MODULES, name));
    await run(
      join(OUR_MODULES, ".bin/jsii-pacmak"),
      ["--code-only", "--targets=python", `--outdir=${others}`, ...packages],
      {
        env: { npm_config_ignore_scripts: "true" },
      },
    );
    const env = {
      PYTHONPATH: [join(dist, "python/src"), join(others, "python/src"), PYTHON_SOURCE].join(delimiter),
      PYTHONPYCACHEPREFIX: scratch(),
      JSII_NODE: process.execPath,
    };
    python = (args, options) => run(join(ROOT, ".lab/python/bin/python"), args, { ...options, env });
  });

  test("an app gives the stack that it gives in JavaScript, and a mistake raises its rule", async () => {
    const [cwd, outdir] = [scratch(), scratch()];
    const { stdout } = await python([join(PYTHON_SOURCE, "app.py")], { cwd });
    expect(stdout).toMatch(/^prod\/wrong: autoscaling\.min is 5 \[[A-Z]+-\d+\]/m);

    await node(ROOT, SAME_APP, { env: { CDKTF_OUTDIR: outdir } });
    const [stack, expected] = [join(cwd, "cdktf.out"), outdir].map((out) => readJson(out, "stacks/prod/cdk.tf.json"));
    expect(stack).toEqual({ ...expected, terraform: { ...expected.terraform, backend: expect.anything() } });
    expect(filesIn(join(cwd, "cdktf.out"))).toEqual(filesIn(outdir));
  });

  test("missing bindings are asked for without a word of npm", async () => {
    const { stderr } = await python([join(PYTHON_SOURCE, "app.py"), "without-helm"], { cwd: scratch(), allow: [1] });
    expect(stderr).toMatch(/^RuntimeError: .*provider-helm bindings are not loaded; depend on that package/m);
  });

  test("the command checks a manifest", async () => {
    const cwd = folderWith({
      "a.yaml": "apiVersion: machineconfiguration.openshift.io/v1\nkind: MachineConfig\nspek: {}\n",
    });
    const command = join(dist, "python/src/cdktf_managed_k8s/_jsii/bin/managed-k8s");
    expect((await python([command, "check", "a.yaml"], { cwd, allow: [1] })).stdout).toMatch(/^a\.yaml:3: .*spek/m);
  });
});
