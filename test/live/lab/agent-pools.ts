import { AZURE_NETWORK } from "../../support/synth";

// What Azure does with an agent pool, as its docs and the provider's bug reports describe it.

const SPOT_KEY = "kubernetes.azure.com/scalesetpriority";
const SPOT_TAINT = `${SPOT_KEY}=spot:NoSchedule`;

export function refusalOfPool(pool: any): string | undefined {
  const surge = pool.upgradeSettings?.maxSurge;
  if (pool.scaleSetPriority === "Spot" && surge && surge !== "0") return "Spot pools can't set max surge";
  if (pool.linuxOSConfig?.swapFileSizeMB && pool.kubeletConfig?.failSwapOn !== false)
    return "FailSwapOn must be false for a swap file";
  if (pool.osType === "Windows" && pool.kubeletConfig) return "FailSwapOn is not allowed on Windows";
  return undefined;
}

export function asAzureStoresIt(sent: any): object {
  const given = Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== "" && value !== null)) as any;
  const pool = {
    vmSize: "Standard_D4ds_v5",
    osDiskSizeGB: 128,
    maxPods: 30,
    kubeletDiskType: "OS",
    osSKU: given.osType === "Windows" ? "Windows2022" : "Ubuntu",
    orchestratorVersion: "1.34",
    currentOrchestratorVersion: "1.34.1",
    scaleDownMode: "Delete",
    workloadRuntime: "OCIContainer",
    vnetSubnetID: `${AZURE_NETWORK}/subnets/nodes`,
    podSubnetID: `${AZURE_NETWORK}/subnets/pods`,
    upgradeSettings: { maxSurge: "10%" },
    gpuProfile: given.vmSize?.startsWith("Standard_N") ? { driver: "Install" } : undefined,
    ...given,
  };
  if (pool.scaleSetPriority !== "Spot") return pool;
  const taints: string[] = pool.nodeTaints ?? [];
  return {
    scaleSetEvictionPolicy: "Delete",
    ...pool,
    nodeLabels: { ...pool.nodeLabels, [SPOT_KEY]: "spot" },
    nodeTaints: taints.includes(SPOT_TAINT) ? taints : [...taints, SPOT_TAINT],
    upgradeSettings: { maxSurge: null, drainTimeoutInMinutes: null, nodeSoakDurationInMinutes: null },
  };
}
