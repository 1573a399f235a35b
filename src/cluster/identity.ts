import { TerraformStack } from "cdktf";
import { IConstruct } from "constructs";
import { isKnown, isToken, resolvedText } from "../core/tokens";
import { ClusterTarget } from "./cluster";

/** The names that are taken in one cluster, each with the path of the construct that has it. */
export type TakenNames = Map<string, string>;

const registries = new WeakMap<IConstruct, Map<string, TakenNames>>();

/** The record for a cluster, shared by every `Cluster` that is sure to point at the same one. */
export function takenNames(
  construct: IConstruct,
  cluster: Extract<ClusterTarget, { platform: "eks" | "aks" }>,
): TakenNames {
  // An Azure id means the same everywhere. A name or an expression means one thing only within a stack.
  const isGlobal = cluster.platform === "aks" && isKnown(cluster.id);
  const holder = isGlobal ? construct.node.root : TerraformStack.of(construct);
  const parts =
    cluster.platform === "aks" ? [cluster.id] : [cluster.name, cluster.region ?? "", cluster.provider?.alias ?? ""];
  const identity = [cluster.platform, ...parts.map((part) => comparable(construct, part))].join(" ");
  const key = isGlobal ? identity.toLowerCase().replace(/\/$/, "") : identity;

  const registry = registries.get(holder) ?? new Map<string, TakenNames>();
  const names = registry.get(key) ?? new Map<string, string>();
  registries.set(holder, registry.set(key, names));
  return names;
}

/** A string that is equal for equal values, tokens included. */
export function comparable(scope: IConstruct, value: string): string {
  if (!isToken(value)) return value;
  try {
    return resolvedText(scope, value) || value;
  } catch {
    // A lazy value may not be ready before synth. It then equals only itself.
    return value;
  }
}
