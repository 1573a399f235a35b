import { KubernetesClusterNodePool } from "@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool";
import { AzurermProvider } from "@cdktf/provider-azurerm/lib/provider";
import { TaintEffect } from "../../src";
import { FULL_AKS } from "../support/full-props";
import { addPool, AKS_ID, Props } from "../support/synth";
import { ResourceManager } from "./lab/resource-manager";
import { Terraform, withoutHashes } from "./lab/terraform";

const TYPE = "azurerm_kubernetes_cluster_node_pool";
const pools: Record<string, Props> = {
  ...FULL_AKS,
  plain: { name: "plain", nodeCount: 3 },
  labelled: { name: "labelled", labels: { team: "web" }, taints: [{ key: "bare", effect: TaintEffect.NO_SCHEDULE }] },
  scaled: { name: "scaled", autoscaling: { min: 1, max: 20 } },
  cheap: {
    name: "cheap",
    spot: true,
    autoscaling: { min: 0, max: 5 },
    taints: [{ key: "a", value: "b", effect: TaintEffect.NO_EXECUTE }],
  },
  gpu: { name: "gpu", instanceTypes: ["Standard_NC24ads_A100_v4"] },
  swap: { name: "swap", aks: { swapFileSizeMiB: 1500 } },
  resized: { name: "resized" },
  unsized: { name: "unsized", instanceTypes: undefined },
};

let azure: ResourceManager;
let terraform: Terraform;

function synth(edits: Record<string, Props> = {}) {
  return terraform.synth((stack) => {
    new AzurermProvider(stack, "azurerm", azure.providerConfig);
    for (const [id, props] of Object.entries(pools)) addPool(stack, "aks", { ...props, ...edits[id] }, id);
  });
}

beforeAll(async () => {
  azure = await new ResourceManager().start();
  terraform = Terraform.inScratch(azure.env);
});
afterAll(() => azure.stop());

describe("the real provider, against the stand-in", () => {
  test("applies, and Azure gets what was asked", async () => {
    await synth().apply();
    expect(azure.pool("plain")).toMatchObject({
      count: 3,
      vmSize: "Standard_D4s_v5",
      mode: "User",
      upgradeSettings: { maxSurge: "33%", drainTimeoutInMinutes: 30 },
    });
    expect(azure.pool("scaled")).toMatchObject({ enableAutoScaling: true, count: 1, minCount: 1, maxCount: 20 });
    expect(azure.pool("cheap")).toMatchObject({
      scaleSetPriority: "Spot",
      scaleSetEvictionPolicy: "Delete",
      spotMaxPrice: -1,
    });
    expect(azure.pool("system")).toMatchObject({ mode: "System", osDiskType: "Ephemeral" });
    expect(azure.pool("win")).toMatchObject({
      osType: "Windows",
      maxPods: 40,
      windowsProfile: { disableOutboundNat: true },
    });
    expect(azure.pool("tuned")).toMatchObject({
      count: 3,
      osDiskSizeGB: 200,
      nodeLabels: { team: "web" },
      nodeTaints: ["dedicated=web:NoSchedule"],
      tags: { owner: "platform" },
      kubeletConfig: {
        cpuCfsQuota: false,
        cpuCfsQuotaPeriod: "200ms",
        containerLogMaxFiles: 3,
        containerLogMaxSizeMB: 100,
        podMaxPids: 4096,
      },
      linuxOSConfig: {
        sysctls: { netCoreSomaxconn: 8192, netIpv4IpLocalPortRange: "10000 65000", netIpv4TcpTwReuse: true },
      },
    });
    expect(Object.keys(azure.pool("tuned").linuxOSConfig.sysctls)).toHaveLength(
      Object.keys(FULL_AKS.tuned.sysctls!).length,
    );
  });

  test("turns swap on with the kubelet setting that Azure needs (azurerm#17676)", () => {
    expect(azure.pool("swap")).toMatchObject({
      linuxOSConfig: { swapFileSizeMB: 1500 },
      kubeletConfig: { failSwapOn: false, cpuCfsQuota: true },
    });
  });

  test("plans empty after Azure and its autoscaler have had their say (azurerm#25615, #30990, jenkins-infra/azure#727)", async () => {
    azure.pool("scaled").count = 17;
    azure.pool("tuned").count = 9;
    await terraform.expectEmptyPlan();
  });

  test("plans each edit in place", async () => {
    const edits = {
      plain: { nodeCount: 4 },
      labelled: { labels: undefined, taints: undefined },
      resized: { instanceTypes: ["Standard_D8s_v5"] },
    };
    const { changes } = await synth(edits).plan();
    expect(withoutHashes(changes)).toEqual({
      [`${TYPE}.plain`]: "update",
      [`${TYPE}.labelled`]: "update",
      [`${TYPE}.resized`]: "update",
    });
    azure.writes.length = 0;
    await terraform.applyPlan();
    await terraform.expectEmptyPlan();
  });

  test("changes only the count of a pool that inherited its subnet (terraform-azurerm-aks#160)", () => {
    expect(azure.writes.filter((write) => write.includes("plain"))).toEqual(["PUT plain"]);
    expect(azure.pool("plain").count).toBe(4);
  });

  test("clears the last label and the last taint", () => {
    expect([azure.pool("labelled").nodeLabels, azure.pool("labelled").nodeTaints]).toEqual([{}, []]);
  });

  test("takes a new size through the temporary pool (avm-res-containerservice-managedcluster#81)", () => {
    const writes = azure.writes
      .filter((write) => write.includes("resize"))
      .map((write) => write.replace(/resize[0-9a-f]{6}/, "temporary"));
    expect(writes).toEqual(["PUT temporary", "DELETE resized", "PUT resized", "DELETE temporary"]);
    expect(azure.pool("resized").vmSize).toBe("Standard_D8s_v5");
  });

  test("destroys", async () => {
    await terraform.apply("-destroy");
    expect(Object.values(pools).map(({ name }) => azure.pool(name!))).toEqual(
      Object.values(pools).map(() => undefined),
    );
  });
});

test("the stand-in shows the reported drift for the same pools written without the library", async () => {
  const bare = { kubernetesClusterId: AKS_ID, vmSize: "Standard_D4s_v5", nodeCount: 1 };
  const raw = Terraform.inScratch(azure.env).synth((stack) => {
    new AzurermProvider(stack, "azurerm", azure.providerConfig);
    new KubernetesClusterNodePool(stack, "plain", { ...bare, name: "rawplain" });
    new KubernetesClusterNodePool(stack, "spot", { ...bare, name: "rawspot", priority: "Spot" });
    new KubernetesClusterNodePool(stack, "gpu", { ...bare, name: "rawgpu", vmSize: "Standard_NC24ads_A100_v4" });
  });
  await raw.apply();
  expect((await raw.plan()).changes).toEqual({
    [`${TYPE}.plain`]: "update",
    [`${TYPE}.spot`]: "delete,create",
    [`${TYPE}.gpu`]: "delete,create",
  });
});
