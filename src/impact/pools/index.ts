import { groupBy } from "../../core/data";
import { Resource } from "../model";
import { ImpactChange } from "../report";
import { aksDefaultPlatform, aksPlatform, defaultPoolOf } from "./aks";
import { aksClusterChange } from "./aks-cluster";
import { CCE_PLATFORMS } from "./cce";
import { eksPlatform } from "./eks";
import { Platform } from "./platform";
import { identityIn, poolChange } from "./pool-change";
import { configKey, configKeysOf, ROSA_CONFIGS, rosaPlatform } from "./rosa";

export type ResourcesOfType = (type: string) => readonly Resource[];

export function poolChanges(ofType: ResourcesOfType): ImpactChange[] {
  const machinePools = ofType("rhcs_hcp_machine_pool");
  const configs = Object.keys(ROSA_CONFIGS).flatMap((type) => ofType(type).filter(({ action }) => action === "update"));
  // An edited config is a cause for each pool that has it. If the input shows none, it stands by itself.
  const attached = new Set(configs.length > 0 ? machinePools.flatMap(configKeysOf) : []);
  const unattached = configs.filter(({ type, after }) => !attached.has(configKey(type, after?.cluster, after?.name)));
  const clusters = ofType("azurerm_kubernetes_cluster").filter(({ action }) => action !== "none");
  return [
    ...changesOf(ofType("aws_eks_node_group"), eksPlatform(ofType("aws_launch_template"))),
    ...changesOf(ofType("azurerm_kubernetes_cluster_node_pool"), aksPlatform),
    ...clusters.flatMap((cluster) => changesOf([defaultPoolOf(cluster)], aksDefaultPlatform)),
    ...clusters.flatMap((cluster) => aksClusterChange(cluster) ?? []),
    ...changesOf(machinePools, rosaPlatform(configs)),
    ...unattached.flatMap((config) => changesOf([config], { table: ROSA_CONFIGS[config.type] })),
    ...Object.entries(CCE_PLATFORMS).flatMap(([type, platform]) => changesOf(ofType(type), platform)),
  ];
}

function changesOf(pools: readonly Resource[], platform: Platform): ImpactChange[] {
  let created: Map<string | undefined, Resource[]> | undefined;
  const successorOf = (identity: string): Resource | undefined => {
    created ??= groupBy(
      pools.filter(({ action }) => action === "create"),
      ({ after }) => identityIn(platform, after),
    );
    return created.get(identity)?.[0];
  };
  const growing = new Set(pools.filter(({ action }) => action === "create").map(({ stack }) => stack));
  // Only another resource can touch a pool that does not change itself.
  return pools.flatMap((pool) =>
    pool.action === "none" && !platform.refine
      ? []
      : (poolChange(pool, platform, successorOf, growing.has(pool.stack)) ?? []),
  );
}
