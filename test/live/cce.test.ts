import { TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { addCce, CceKind, CcePropsOf } from "../support/cce-full-props";
import { addPool, CCE_OPTIONS, Props, PropsIn } from "../support/synth";
import { StandIns, startStandIns } from "./lab/stand-in";
import { FORMATS, Terraform } from "./lab/terraform";
import { ADDON_SPEC } from "./rosa-cce-app";

let clouds: StandIns;
let terraform: Terraform;
beforeAll(async () => (clouds = await startStandIns()));
afterAll(() => clouds.stop());
beforeEach(() => {
  clouds.store.clear();
  terraform = Terraform.inScratch(clouds.env);
});

const stored = (kind: string) => clouds.store.one(`huaweicloud_cce_${kind}`);
const decode = (text: string) => Buffer.from(text, "base64").toString();

/** Applies, and gives what the provider was asked to do. */
async function apply(): Promise<string[]> {
  await terraform.apply();
  return clouds.log.splice(0).map((entry) => entry.split(" ")[0]);
}

describe.each(FORMATS)("as %s", (format) => {
  const deployPool = (props: PropsIn) => (terraform.synth((stack) => addPool(stack, "cce", props), format), apply());
  const deploy = <Kind extends CceKind>(kind: Kind, props: CcePropsOf<Kind>) => (
    terraform.synth((stack) => addCce(stack, kind, props), format),
    apply()
  );

  test("a changed count resizes a fixed pool, and an autoscaled pool keeps the autoscaler's", async () => {
    await deployPool({ nodeCount: 2 });
    await deployPool({ nodeCount: 5 });
    expect(stored("node_pool").current_node_count).toBe(5);
    const autoscaling = { min: 1, max: 9 };
    await deployPool({ autoscaling });
    Object.assign(stored("node_pool"), { initial_node_count: 8, current_node_count: 8 });
    await terraform.expectEmptyPlan();
    expect(await deployPool({ autoscaling, labels: { a: "b" } })).toEqual(["update"]);
    expect(stored("node_pool").current_node_count).toBe(8);
  });

  test("a pool with a script plans empty, and takes an added or edited one", async () => {
    const script = (preInstallScript: string): Props => ({
      cce: { postInstallScript: "echo é ${HOME}", preInstallScript },
    });
    await deployPool(script(""));
    await terraform.expectEmptyPlan();
    expect(await deployPool(script("date"))).toEqual(["update"]);
    expect(await deployPool(script("date"))).toEqual([]);
    const [{ preinstall, postinstall }] = stored("node_pool").extend_params;
    expect([preinstall, postinstall].map(decode)).toEqual(["date", "echo é ${HOME}"]);
  });

  test("nothing that the server adds replaces a namespace, and an edit waits for kubectl", async () => {
    await deploy("CceNamespace", { labels: { team: "web" }, annotations: { note: "${a}" } });
    Object.assign(stored("namespace").labels, { "pod-security.kubernetes.io/enforce": "baseline" });
    Object.assign(stored("namespace").annotations, { "example.com/seen": "yes" });
    await terraform.expectEmptyPlan();
    await expect(deploy("CceNamespace", { labels: { team: "shop" } })).rejects.toThrow("lacks some of its labels");
    stored("namespace").labels.team = "shop";
    expect(await deploy("CceNamespace", { labels: { team: "shop" } })).toEqual([]);
  });

  test("neither a size's canonical form nor an expansion replaces a claim, and an edit fails the plan", async () => {
    await deploy("CcePvc", { sizeGiB: 1024 });
    expect(stored("pvc").storage).toBe("1Ti");
    await terraform.expectEmptyPlan();
    await expect(deploy("CcePvc", { sizeGiB: 1025 })).rejects.toThrow("smaller than sizeGiB");
    stored("pvc").storage = "20481Mi";
    await expect(terraform.plan()).rejects.toThrow("smaller than sizeGiB");
    stored("pvc").storage = "1500Gi";
    expect(await deploy("CcePvc", { sizeGiB: 1025 })).toEqual([]);
    await expect(deploy("CcePvc", { labels: { a: "b" } })).rejects.toThrow("made with other labels");
  });

  test("huaweicloud issue 3399: an add-on gets its template's values, with the user's merged over them at every depth", async () => {
    const custom = {
      ...ADDON_SPEC.parameters.custom,
      plain: "text",
      nothing: null,
      list: [1, 2],
      deep: { a: { b: 1, c: 2 } },
    };
    const template = { name: "autoscaler", version: "1.30.18" };
    clouds.seed("huaweicloud_cce_addon_template", {
      ...template,
      spec: { ...ADDON_SPEC, parameters: { ...ADDON_SPEC.parameters, custom } },
    });
    const sent = () =>
      Object.fromEntries(
        ["basic", "custom", "flavor"].map((part) => [part, JSON.parse(stored("addon").values[0][`${part}_json`])]),
      );
    await deploy("CceAddon", { ...template, values: { tenant_id: "p" } });
    const filled = { ...custom, cluster_id: CCE_OPTIONS.id, tenant_id: "p" };
    expect(sent()).toEqual({ basic: ADDON_SPEC.basic, custom: filled, flavor: { name: "single", replicas: 1 } });

    const own = { plain: { a: 1 }, nothing: { a: true }, list: [3], fresh: { "a.b": '${c} "d"' }, logLevel: null };
    await deploy("CceAddon", {
      ...template,
      values: { tenant_id: "p", ...own, deep: { a: { c: 3 } }, limits: {} },
      flavor: "flavor2",
      flavorValues: { replicas: 3 },
    });
    expect(sent()).toMatchObject({
      custom: { ...filled, ...own, deep: { a: { b: 1, c: 3 } } },
      flavor: { name: "ha", replicas: 3 },
    });
    await terraform.expectEmptyPlan();
    await expect(deploy("CceAddon", { ...template, values: { tenant_id: "p" }, flavor: "flavor9" })).rejects.toThrow(
      "Invalid index",
    );
  });

  test("tokens give what literals give", async () => {
    const values = {
      type: "c7.large.2",
      zone: "Z.2",
      max: 9,
      priority: 2,
      memory: "512Mi",
      price: 0.5,
      size: 40,
      word: "${a} 'b'",
      ids: ["a", "b"],
      cidrs: ["172.16.0.0/16", "172.17.0.0/16"],
    };
    const add = (stack: TerraformStack, given: any) => {
      const storage = {
        selectors: [{ name: "a", sizeGiB: given.size }],
        groups: [{ name: "a", selectorNames: ["a"], spaces: [{ name: "share", sizePercentage: given.size }] }],
      };
      addPool(stack, "cce", {
        instanceTypes: ["c6.large.2", given.type],
        autoscaling: { min: 1, max: given.max },
        spot: true,
        disk: { sizeGiB: given.size },
        kubelet: { kubeReserved: { memory: given.memory } },
        cce: {
          zones: ["z1", given.zone],
          priority: given.priority,
          spotMaxPrice: given.price,
          subnetIds: given.ids,
          nicQueues: given.priority,
          storage,
          preInstallScript: `echo \${HOME} $${given.word}\n`,
        },
      });
      addCce(stack, "CceCluster", { podCidrs: given.cidrs, componentSettings: { a: { b: given.max } } }, "cluster");
      addCce(stack, "CcePvc", { sizeGiB: given.size, annotations: { a: given.word } }, "claim");
    };
    const tokensIn = (stack: TerraformStack) =>
      Object.fromEntries(
        Object.entries(values).map(([name, value]) => {
          const { stringValue, numberValue, listValue } = new TerraformVariable(stack, name, {});
          return [name, Array.isArray(value) ? listValue : typeof value === "number" ? numberValue : stringValue];
        }),
      );
    const literal = await Terraform.inScratch(clouds.env)
      .synth((stack) => add(stack, values), format)
      .plan();
    terraform.synth((stack) => add(stack, tokensIn(stack)), format).setVariables(values);
    expect((await terraform.plan()).values).toEqual(literal.values);
    await terraform.applyPlan();
    await terraform.expectEmptyPlan();
    expect(decode(stored("node_pool").extend_params[0].preinstall)).toBe("echo ${HOME} $${a} 'b'\n");
  });
});

test("an add-on that came with the cluster is imported, and a template with no parameters is enough", async () => {
  clouds.seed("huaweicloud_cce_addon_template", { name: "coredns", version: "1.3.68", spec: { basic: { a: "b" } } });
  const { id } = clouds.seed("huaweicloud_cce_addon", {
    cluster_id: CCE_OPTIONS.id,
    template_name: "coredns",
    version: "1.3.68",
  });
  terraform.synth((stack) => addCce(stack, "CceAddon", { name: "coredns", adoptId: id }));
  expect(await apply()).toEqual(["update"]);
  expect(stored("addon").values[0]).toMatchObject({ basic_json: '{"a":"b"}', custom_json: "{}", flavor_json: "{}" });
});

test.each(["kubeconfig", "clientKey"] as const)("Terraform takes a cluster's %s for a secret", async (getter) => {
  terraform.synth((stack) => new TerraformOutput(stack, "shown", { value: addCce(stack, "CceCluster")[getter] }));
  await expect(terraform.apply()).rejects.toThrow("Output refers to sensitive values");
});
