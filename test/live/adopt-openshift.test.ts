import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformStack } from "cdktf";
import { parseAllDocuments, stringify } from "yaml";
import { referencePath } from "../../scripts/reference";
import { runCli } from "../../src/cli/run";
import { plainValue } from "../../src/core/template";
import { prettified, runImport, synthCode, typeErrorsIn } from "../support/adopt";
import { chronyYaml, folderWith, manifestOf, text } from "../support/openshift";
import { ApiServer } from "./lab/api-server";
import { Terraform } from "./lab/terraform";

const KINDS = "machineconfigs,machineconfigpools,kubeletconfigs,containerruntimeconfigs";
const CORPUS = referencePath("openshift/corpus");

/** What a user sets of an object. A null is no value, and a pool's `configuration` is the operator's. */
function essenceOf({ kind, metadata: { name, labels, annotations }, spec }: any): unknown {
  const essence = { kind, name, labels, annotations, spec: spec && { ...spec, configuration: undefined } };
  return JSON.parse(JSON.stringify(essence, (_, value) => value ?? undefined));
}

test("every valid public manifest becomes formatted TypeScript that compiles and synthesizes the same object", () => {
  const valid = readdirSync(CORPUS, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.ya?ml$/.test(name))
    .map((name) => join(CORPUS, name))
    .filter((file) => runCli(["check", file]).status === 0);
  let [count, overridden] = [0, 0];
  const programs = valid.map((file) => {
    const { stdout: code = "" } = runCli(["import", file]);
    const given = parseAllDocuments(readFileSync(file, "utf8"), { version: "1.1" }).flatMap(
      (each) => each.toJS() ?? [],
    );
    const sent = JSON.parse(JSON.stringify(synthCode(code).all("kubernetes_manifest")), (_, value) =>
      typeof value === "string" ? (plainValue(value) ?? value) : value,
    );
    const byName = (objects: any[]) =>
      Object.fromEntries(objects.map((each) => [`${each.kind}/${each.metadata.name}`, essenceOf(each)]));
    expect([file, byName(sent.map(({ manifest }: any) => manifest))]).toEqual([file, byName(given)]);
    count += given.length;
    overridden += Number(code.includes("addOverride"));
    return code;
  });
  expect(valid).toHaveLength(55);
  expect(typeErrorsIn(programs)).toEqual([]);
  expect(prettified(programs)).toEqual(programs);
  process.stderr.write(
    `Public manifests: ${count} objects in ${valid.length} files imported as the same object; ${overridden} files need an override\n`,
  );
});

describe("on the API server", () => {
  const server = new ApiServer();
  beforeAll(async () => (await server.start()).installCrds(referencePath("openshift/crds")));
  afterAll(() => server.stop());

  const HASH = "$6$salt$0123456789abcdefghijklmnopqrstuv";
  const stored = async () =>
    (await server.get(KINDS)).items.map(({ metadata: { uid, generation, labels, annotations }, spec }: any) => ({
      uid,
      generation,
      labels,
      annotations,
      spec,
    }));
  // The alias shows that an import block follows its resource's provider.
  const toLab = (stack: TerraformStack) => {
    const provider = stack.node.findChild("kubernetes") as KubernetesProvider;
    Object.assign(provider, { configPath: server.kubeconfig, alias: "lab" });
  };

  test("objects that kubectl made are adopted from an export, and then from the state, with no change to any", async () => {
    const pool = manifestOf("MachineConfigPool", { poolLabel: false, maxUnavailablePercentage: 10 });
    const objects = [
      manifestOf("MachineConfig", {
        passwordHash: HASH,
        files: [{ path: "/etc/a", contents: text("a ${b}\n".repeat(20)) }],
      }),
      { ...manifestOf("MachineConfig", { name: "99-worker-nosmt" }), spec: { kernelArguments: ["nosmt"] } },
      { ...pool, spec: { ...pool.spec, configuration: { name: "rendered-infra-1" } } },
      manifestOf("KubeletConfig", { kubelet: { maxPods: 500 }, kubeletConfig: { kubeAPIBurst: 200 } }),
      manifestOf("ContainerRuntimeConfig", { pidsLimit: 4096, overlaySize: "10G" }),
    ];
    const folder = folderWith({
      "a.yaml": chronyYaml(),
      "b.yaml": objects.map((each) => stringify(each)).join("---\n"),
    });
    const published = [
      "ibm-block-csi-operator/99-ibm-attach.yaml",
      "machine-config-operator/99_openshift-machineconfig_master.yaml",
    ];
    await server.kubectl(["apply", "-f", folder, ...published.flatMap((file) => ["-f", join(CORPUS, file)])]);
    const before = await stored();
    expect(before).toHaveLength(8);

    const { code, report } = runImport([(await server.kubectl(["get", KINDS, "-o", "yaml"])).stdout]);
    expect(code + report).not.toContain(HASH);
    const variables = { [/TF_VAR_(\w+)/.exec(report)![1]]: HASH };
    const terraform = Terraform.inScratch().synthCode(code, toLab).setVariables(variables);
    const { imports, changes } = await terraform.plan();
    expect(imports).toHaveLength(8);
    expect(Object.values(changes)).toEqual(report.match(/(?<=The first plan )update(?=s it in place)/g));
    await terraform.applyPlan();
    await terraform.expectEmptyPlan();
    expect(await stored()).toEqual(before);

    const moved = runImport([readFileSync(join(terraform.folder, "terraform.tfstate"))], "--keep-state");
    expect(moved.code + moved.report).not.toContain(HASH);
    await terraform.synthCode(moved.code, toLab).expectEmptyPlan();

    // The manual says so: kubectl still owns the field.
    await terraform.synthCode(moved.code.replace("pidsLimit: 4096,", "").replace('"10G"', '"20G"'), toLab).apply();
    const { spec } = await server.get("containerruntimeconfig/runtime");
    expect(spec.containerRuntimeConfig).toEqual({ pidsLimit: 4096, overlaySize: "20G" });
  });
});
