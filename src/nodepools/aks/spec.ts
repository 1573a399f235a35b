import type { KubernetesClusterNodePoolConfig } from "@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool";
import { ClusterTarget } from "../../cluster/cluster";
import { PoolSpec } from "../platform";
import { AksNodePoolOptions } from "./options";

export type AksTarget = Extract<ClusterTarget, { platform: "aks" }>;

export interface AksSpec extends PoolSpec {
  readonly aks: AksNodePoolOptions;
  readonly cluster: AksTarget;
  readonly isWindows: boolean;
  readonly isSystem: boolean;
  /** Set if the pool runs already. */
  readonly importId?: string;
  readonly pool: KubernetesClusterNodePoolConfig;
}
