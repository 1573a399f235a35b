import { parse } from "yaml";
import { FileContents } from "../../src";
import { add, API_VERSION, bareStack, manifestOf, ROLE, text } from "../support/openshift";

const poolLabel = (name: string) => ({ [`pools.operator.machineconfiguration.openshift.io/${name}`]: "" });

test("one call makes a pool that inherits from worker (machine-config-operator#3090)", () => {
  expect(manifestOf("MachineConfigPool")).toEqual({
    apiVersion: API_VERSION,
    kind: "MachineConfigPool",
    metadata: { name: "infra", labels: poolLabel("infra") },
    spec: {
      machineConfigSelector: { matchExpressions: [{ key: ROLE, operator: "In", values: ["worker", "infra"] }] },
      nodeSelector: { matchLabels: { "node-role.kubernetes.io/infra": "" } },
    },
  });
});

test("a built-in pool selects only its own role", () => {
  expect(
    manifestOf("MachineConfigPool", { name: "master", maxUnavailablePercentage: 33, pinnedImageSets: ["a"] }).spec,
  ).toMatchObject({
    machineConfigSelector: { matchLabels: { [ROLE]: "master" } },
    maxUnavailable: "33%",
    pinnedImageSets: [{ name: "a" }],
  });
});

test("a pool construct stands for a role or a selector", () => {
  const stack = bareStack();
  const forPool = { role: undefined, pool: add(stack, "MachineConfigPool") };
  expect(parse(add(stack, "MachineConfig", forPool, "a").yaml).metadata.labels).toEqual({ [ROLE]: "infra" });
  for (const kind of ["KubeletConfig", "ContainerRuntimeConfig"] as const) {
    expect(parse(add(stack, kind, forPool, kind).yaml).spec.machineConfigPoolSelector).toEqual({
      matchLabels: poolLabel("infra"),
    });
  }
  expect(() =>
    add(stack, "KubeletConfig", { role: undefined, pool: add(stack, "MachineConfig", {}, "b") }, "c"),
  ).toThrow("pool [CORE-001]; give a MachineConfigPoolManifest");
});

test("typed and raw kubelet settings make one configuration", () => {
  const props = {
    kubelet: { maxPods: 500, systemReserved: { memory: "2Gi" } },
    kubeletConfig: { kubeAPIBurst: 200, reservedSystemCPUs: "0" },
    tlsSecurityProfile: { type: "Modern" },
  };
  expect(manifestOf("KubeletConfig", props).spec).toEqual({
    machineConfigPoolSelector: { matchLabels: poolLabel("worker") },
    kubeletConfig: { ...props.kubelet, ...props.kubeletConfig },
    tlsSecurityProfile: { type: "Modern", modern: {} },
  });
});

test("runtime settings go under containerRuntimeConfig, which is there even with none", () => {
  const settings = { pidsLimit: 2048, logSizeMax: "-1", defaultRuntime: "crun" };
  expect(manifestOf("ContainerRuntimeConfig", settings).spec.containerRuntimeConfig).toEqual(settings);
  expect(manifestOf("ContainerRuntimeConfig").spec.containerRuntimeConfig).toEqual({});
});

test("a ControllerConfig gets base64 once, nulls where they are required, and the kinds of what it embeds", () => {
  const props = {
    dns: { spec: { baseDomain: "example.com" } },
    network: {},
    imageRegistryBundleData: [{ file: "a", data: FileContents.base64("YQ==") }],
    rootCAData: text("a"),
  };
  expect(manifestOf("ControllerConfig", props).spec).toMatchObject({
    dns: { apiVersion: "config.openshift.io/v1", kind: "DNS", spec: { baseDomain: "example.com" } },
    network: { mtuMigration: null },
    imageRegistryBundleData: [{ file: "a", data: "YQ==" }],
    rootCAData: "YQ==",
    infra: null,
    proxy: null,
    cloudProviderCAData: null,
    cloudProviderConfig: "",
  });
});
