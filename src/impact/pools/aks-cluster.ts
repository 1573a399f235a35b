import { Data } from "../../core/data";
import { causesOf, TableCause } from "../causes";
import { causesOfAction, changeOf } from "../judge";
import { Resource } from "../model";
import { ImpactChange, ImpactEffect } from "../report";
import { AKS_CLUSTER } from "../tables/aks-cluster";
import { textAt, withoutArgument } from "../values";

/** What an edit outside the default pool does to all pools. That pool's change tells of a cluster that comes or goes. */
export function aksClusterChange(cluster: Resource): ImpactChange | undefined {
  if (cluster.action !== "update") return undefined;
  const [before, after] = [cluster.before, cluster.after].map((values) => withoutArgument(values, "default_node_pool"));
  const network = (values: Data, name: string): string => textAt(values, `network_profile.${name}`) ?? "";
  const leavesKubenetForOverlay =
    network(before, "network_plugin") === "kubenet" &&
    network(after, "network_plugin") === "azure" &&
    network(after, "network_plugin_mode").toLowerCase() === "overlay";
  const edits = (): TableCause[] =>
    causesOf(AKS_CLUSTER, { before, after, isPlanned: cluster.isPlanned, facts: { leavesKubenetForOverlay } }).filter(
      ({ effect }) => effect !== ImpactEffect.NONE,
    );
  return changeOf(cluster, AKS_CLUSTER.kind, causesOfAction({ ...cluster, doubts: [] }, AKS_CLUSTER, edits));
}
