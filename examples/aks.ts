// An AKS cluster and the kinds of pool that it grows into.
import { KubernetesCluster } from "@cdktf/provider-azurerm/lib/kubernetes-cluster";
import { AzurermProvider } from "@cdktf/provider-azurerm/lib/provider";
import { App, TerraformStack, TerraformVariable } from "cdktf";
import { AksOsDiskType, AksOsSku, AksPoolMode, Cluster, ManagedNodePool, TaintEffect } from "cdktf-managed-k8s";

const app = new App();
const stack = new TerraformStack(app, "platform");
new AzurermProvider(stack, "azurerm", { features: [{}] });

const adminPassword = new TerraformVariable(stack, "windows_password", { type: "string", sensitive: true });
const controlPlane = new KubernetesCluster(stack, "prod", {
  name: "prod",
  location: "westeurope",
  resourceGroupName: "platform",
  dnsPrefix: "prod",
  identity: { type: "SystemAssigned" },
  networkProfile: { networkPlugin: "azure" },
  windowsProfile: { adminUsername: "ops", adminPassword: adminPassword.stringValue },
  defaultNodePool: { name: "default", vmSize: "Standard_D4s_v5", nodeCount: 2 },
});
const cluster = Cluster.aks({ id: controlPlane.id });
const zones = ["1", "2", "3"];

// A system pool that only the cluster's own pods tolerate.
new ManagedNodePool(stack, "system", {
  cluster,
  name: "system",
  instanceTypes: ["Standard_D4ds_v5"],
  nodeCount: 3,
  taints: [{ key: "CriticalAddonsOnly", value: "true", effect: TaintEffect.NO_SCHEDULE }],
  aks: { mode: AksPoolMode.SYSTEM, osSku: AksOsSku.AZURE_LINUX, osDiskType: AksOsDiskType.EPHEMERAL, zones },
});

// Long-lived connections: a tuned kernel, and upgrades that take their time.
new ManagedNodePool(stack, "gateway", {
  cluster,
  name: "gateway",
  instanceTypes: ["Standard_F8s_v2"],
  autoscaling: { min: 3, max: 12 },
  kubelet: { maxPods: 60, containerLogMaxSize: "100Mi" },
  sysctls: { "net.core.somaxconn": "32768", "net.ipv4.ip_local_port_range": "10000 65000" },
  aks: { zones, upgradeSettings: { maxSurge: 1, drainTimeout: "2h", nodeSoakDuration: "5m" } },
});

// Spot. The pool writes the label, the taint and the eviction policy that Azure adds.
new ManagedNodePool(stack, "batch", {
  cluster,
  name: "batch",
  instanceTypes: ["Standard_D8s_v5"],
  spot: true,
  autoscaling: { min: 0, max: 50 },
});

// Windows. With no name given, the pool derives one of six characters.
new ManagedNodePool(stack, "legacy", {
  cluster,
  instanceTypes: ["Standard_D4s_v5"],
  aks: { osSku: AksOsSku.WINDOWS_2022, zones },
});

app.synth();
