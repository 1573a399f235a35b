import { ChangeImpact } from "../../src";
import { Data } from "../../src/core/data";
import { kubelet, machineConfig, motd, object, pool } from "../support/impact-openshift";
import { kustomization, ofPlan, ofSynths, planned, planText } from "./support";

const json = JSON.stringify;
const NOSMT = machineConfig({ kernelArguments: ["nosmt"] });
const PRUNING = kustomization({ prune: true });
const manifests = (byName: Record<string, unknown>, more: Data = {}) => ({
  resource: {
    kubernetes_manifest: Object.fromEntries(Object.entries(byName).map(([name, manifest]) => [name, { manifest }])),
  },
  ...more,
});
const edit = (type: string, before: object, after: object, more?: object) =>
  ofPlan(planned(`${type}.a`, before, after, more));

describe.each<[string, Data, string]>([
  ["MachineConfig", NOSMT, "reboot"],
  ["KubeletConfig", kubelet({ maxPods: 400 }), "reboot"],
  ["MachineConfigPool", pool("infra"), "replace"],
  ["Kustomization", PRUNING, "prune"],
])("a %s at a new address", (_, manifest, effect) => {
  test("is deleted and made again, and a moved block is advised", () => {
    const fromPlan = ofPlan(
      planned("kubernetes_manifest.a", { manifest }, null),
      planned("kubernetes_manifest.b", null, { manifest }),
    );
    for (const { changes } of [fromPlan, ofSynths(manifests({ a: manifest }), manifests({ b: manifest }))])
      expect(changes[0]).toMatchObject({
        effect,
        saferWay: expect.stringMatching(/moved block from \w+\.a to \w+\.b,/),
      });
  });

  test("is no change with that block", () => {
    const moved = [{ from: "kubernetes_manifest.a", to: "kubernetes_manifest.b" }];
    expect(ofSynths(manifests({ a: manifest }), manifests({ b: manifest }, { moved })).changes).toEqual([]);
  });

  test("of another type has to be imported", () => {
    const { changes } = ofPlan(
      planned("kubernetes_manifest.a", { manifest }, null),
      planned("kubectl_manifest.b", null, { yaml_body: json(manifest) }),
    );
    expect(changes[0]).toMatchObject({ effect, saferWay: expect.stringContaining("Import") });
  });
});

test("a config with a new name leaves a gap, unless the new one comes first", () => {
  const [old, renamed] = [motd("a"), motd("a", "50-b")];
  const replaced = (...actions: string[]) =>
    edit("kubernetes_manifest", { manifest: old }, { manifest: renamed }, { actions }).effect;
  expect([replaced("delete", "create"), replaced("create", "delete")]).toEqual(["reboot", "none"]);
  for (const after of [{ a: renamed }, { b: renamed }])
    expect(ofSynths(manifests({ a: old }), manifests(after)).effect).toBe("reboot");
});

test("another API version replaces a manifest, and so prunes", () => {
  const beta = { ...PRUNING, apiVersion: "kustomize.toolkit.fluxcd.io/v1beta2" };
  expect(ofSynths(manifests({ a: beta }), manifests({ a: PRUNING })).effect).toBe("prune");
});

describe("text outside the block", () => {
  const held = (m: Data, expression = "${local.m}") => manifests({ a: expression }, { locals: { m } });

  test("is read from a local", () => {
    expect(ofSynths(held(motd("a")), held(motd("b"))).effect).toBe("reboot");
    expect(ofSynths(held(PRUNING), manifests({})).effect).toBe("prune");
    expect(ofSynths(held({ apiVersion: "v1", kind: "ConfigMap" }), manifests({})).changes).toEqual([]);
  });

  test.each<[string, Data]>([
    ["kubernetes_manifest", { manifest: '${yamldecode(file("mc.yaml"))}' }],
    ["kubectl_manifest", { yaml_body: '${file("mc.yaml")}\n' }],
    ["helm_release", { chart: "raw", values: ['${file("mc.yaml")}'] }],
    ["github_repository_file", { file: "a.yaml", content: '${file("mc.yaml")}' }],
    ["local_file", { content: "${yamlencode(local.outer)}" }],
  ])("that cannot be read makes a deleted %s unknown, and an untouched one no change", (type, a) => {
    const config = { resource: { [type]: { a } }, locals: { outer: "${local.inner}", inner: PRUNING } };
    expect(ofSynths(config, manifests({})).effect).toBe("unknown");
    expect(ofSynths(config, config).changes).toEqual([]);
  });
});

describe("a release", () => {
  const values = (given: Data) => ({ values: [json(given)] });

  test.each<[string, (config: Data) => Data]>([
    ["text", (config) => ({ extraObjects: [json(config)] })],
    ["a mapping", (config) => ({ extraObjects: { mine: config } })],
    ["a List", (config) => ({ objects: [{ kind: "List", items: [config] }] })],
  ])("may have its objects as %s", (_, holding) => {
    expect(edit("helm_release", values(holding(motd("a"))), values(holding(motd("b")))).effect).toBe("reboot");
  });

  test("is unknown if an object is a template", () => {
    const given = (word: string) =>
      values({ word, extraObjects: [json(machineConfig({ kernelType: "{{ .word }}" }))] });
    expect(edit("helm_release", given("a"), given("b")).effect).toBe("unknown");
  });

  test.each(["set", "set_list", "set_sensitive"])("is unknown if %s reaches into its objects", (setter) => {
    const effectOf = (name: string) =>
      edit("helm_release", values({ objects: [NOSMT] }), { [setter]: [{ name, value: "a" }] }).effect;
    expect(["objects[0].spec.kernelType", "resources.limits.cpu"].map(effectOf)).toEqual(["unknown", "none"]);
  });
});

test.each([
  ["github_repository_file", "file"],
  ["github_repository_file", "branch"],
  ["github_repository_file", "repository"],
  ["local_file", "filename"],
])("a %s with another %s is unknown", (type, argument) => {
  const before = { content: json(PRUNING), [argument]: "prod/a.yaml" };
  expect(edit(type, before, { [argument]: "old/a.yaml" }).changes).toMatchObject([
    { effect: "unknown", causes: [{ attribute: argument }] },
  ]);
});

test.each([
  ["operator.openshift.io/v1alpha1", "ImageContentSourcePolicy"],
  ["config.openshift.io/v1", "ImageDigestMirrorSet"],
  ["config.openshift.io/v1", "ImageTagMirrorSet"],
  ["machineconfiguration.openshift.io/v1", "MachineOSConfig"],
  ["performance.openshift.io/v2", "PerformanceProfile"],
])("an edit of %s %s reaches nodes, and is unknown", (apiVersion, kind) => {
  const [a, b] = ["a", "b"].map((source) => ({ ...object(kind, "one", { source }), apiVersion }));
  const between = (...sides: Data[]) => ChangeImpact.between(`---\n${json(sides[0])}`, `---\n${json(sides[1])}`);
  expect(between(a, b).changes).toMatchObject([{ kind, effect: "unknown" }]);
  expect(between(a, a).changes).toEqual([]);
  expect(edit("kubernetes_manifest", { manifest: a }, { manifest: b }).effect).toBe("unknown");
  expect(ofSynths(manifests({}), manifests({ a })).effect).toBe("unknown");
});

test("a misspelt kind is unknown, and not passed over", () => {
  expect(ofSynths(manifests({}), manifests({ a: { ...NOSMT, kind: "MACHINECONFIG" } })).changes).toMatchObject([
    { effect: "unknown", causes: [{ reason: expect.stringContaining("misspelt") }] },
  ]);
});

describe("secrets", () => {
  const marked = { before_sensitive: { yaml_body: true }, after_sensitive: { yaml_body: true } };
  const body = (data: Data, parsed: Data = data) => ({ yaml_body: json(data), yaml_body_parsed: json(parsed) });
  const substituting = (name: string) => (value: string) =>
    kustomization({ postBuild: { substitute: { [name]: value } } });

  test.each([
    ["reboot", motd],
    ["in-place", substituting("word")],
  ])("a sensitive yaml_body is judged as %s, and not shown through its parsed copy", (effect, holding) => {
    const impact = edit("kubectl_manifest", body(holding("hunter2")), body(holding("hunter3")), marked);
    expect(impact.effect).toBe(effect);
    expect(impact.toJsonText()).not.toContain("hunter");
  });

  test("an edit under the provider's mask is unknown", () => {
    const masked = machineConfig({ config: "(sensitive value)" });
    expect(edit("kubectl_manifest", body(motd("a"), masked), body(motd("b"), masked), marked).effect).toBe("unknown");
  });

  test.each([motd, substituting("word")])("what a sensitive variable takes the place of is hidden too", (holding) => {
    const change = planned("kubernetes_manifest.a", { manifest: holding("hunter2") }, { manifest: holding("hunter3") });
    const variables = {
      variables: { word: { value: "hunter3" } },
      configuration: { root_module: { variables: { word: { sensitive: true } } } },
    };
    expect(ChangeImpact.ofPlan(planText([change], variables)).toJsonText()).not.toContain("hunter");
  });

  const repository = (url: string) => ({
    ...kustomization({ url }),
    apiVersion: "source.toolkit.fluxcd.io/v1",
    kind: "GitRepository",
  });

  test.each<[string, (secret: string) => Data, string]>([
    ["a login in a URL", (secret) => repository(`https://u:${secret}@host/a`), "https://(sensitive)@host/a"],
    ["a token in a URL", (secret) => repository(`https://${secret}@host/a`), "https://(sensitive)@host/a"],
    ["a password", substituting("db_password"), "(sensitive)"],
    ["a key", substituting("SIGNING_KEY"), "(sensitive)"],
    ["a connection string", (secret) => substituting("db")(`postgres://u:${secret}@host`), "(sensitive)"],
  ])("%s is hidden without a mark", (_, holding, shown) => {
    const { changes } = ofSynths(manifests({ a: holding("hunter2") }), manifests({ a: holding("hunter3") }));
    expect(changes).toMatchObject([{ effect: "in-place", causes: [{ before: shown, after: shown }] }]);
  });
});
