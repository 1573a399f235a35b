import type { KubernetesClusterNodePoolConfig } from "@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool";
import { Construct } from "constructs";
import { adoptInto } from "../../core/adoption";
import { bindingsOf, Block } from "../../core/bindings";
import { nonEmpty } from "../../core/data";
import { AksSpec } from "./spec";

const load = bindingsOf("@cdktf/provider-azurerm");
const nodePool = load<KubernetesClusterNodePoolConfig>("kubernetes-cluster-node-pool", "KubernetesClusterNodePool");

export function render(scope: Construct, { pool, cluster, props, importId }: AksSpec): Block[] {
  const config = { ...pool, provider: cluster.provider, dependsOn: nonEmpty(props.dependsOn) };
  return [adoptInto(nodePool(scope, "Resource", config), importId)];
}
