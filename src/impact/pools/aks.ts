import { Data } from "../../core/data";
import { Resource } from "../model";
import { isOpaque } from "../opaque";
import { AKS_DEFAULT_POOL, AKS_NODE_POOL, ROTATION } from "../tables/aks";
import { isTrueAt, numberAt, objectsIn, textAt, valueAt } from "../values";
import { Pace, Platform, Size } from "./platform";

export const aksPlatform: Platform = {
  table: AKS_NODE_POOL,
  identityOf: (values) => [values?.kubernetes_cluster_id, values?.name],
  sizeOf(values, isPlanned) {
    const count = numberAt(values, "node_count");
    if (!isTrueAt(values, "auto_scaling_enabled")) return { count };
    return {
      count: isPlanned ? count : undefined,
      min: numberAt(values, "min_count"),
      // A state has 0 for none.
      max: numberAt(values, "max_count") || undefined,
    };
  },
  startsWith: (values) => numberAt(values, "node_count") ?? numberAt(values, "min_count"),
  factsOf: ({ after }) => ({ lacksRotationName: !valueAt(after, "temporary_name_for_rotation") }),
  paceOf: ({ after }, causes, size) =>
    causes.some(({ reason }) => reason === ROTATION) ? { atATimePercentage: 100 } : surgeOf(after, size),
  notesOf: (_, causes) =>
    causes.some(({ reason }) => reason === ROTATION)
      ? ["A rotation needs quota and addresses for two pools, and surge plays no part."]
      : [],
};

export const aksDefaultPlatform: Platform = { ...aksPlatform, table: AKS_DEFAULT_POOL, identityOf: undefined };

/** A cluster, seen as its default pool. */
export function defaultPoolOf(cluster: Resource): Resource {
  const poolOf = (values: Data | undefined): Data | undefined => objectsIn(values?.default_node_pool)[0];
  const { address, type, stack, provider, action, isPlanned, createsFirst, preventsDestroy, replacedBecause } = cluster;
  const isHidden =
    action !== "none" &&
    [cluster.before, cluster.after].some((values) => !poolOf(values) && isOpaque(values?.default_node_pool));
  return {
    ...{ address, type, stack, provider, action, isPlanned, createsFirst, preventsDestroy },
    instances: cluster.instances,
    before: poolOf(cluster.before),
    after: poolOf(isHidden ? cluster.before : cluster.after),
    configured: poolOf(cluster.configured),
    replacedBy: cluster.replacedBy?.map((path) => path.replace(/^default_node_pool\./, "")),
    replacedBecause: action === "replace" ? (replacedBecause ?? "the whole cluster is replaced") : undefined,
    doubts: [
      ...(cluster.doubts ?? []),
      ...(isHidden ? [{ attribute: "default_node_pool", reason: "its values cannot be seen" }] : []),
    ],
  };
}

function surgeOf(values: Data | undefined, { count }: Size): Pace {
  const limit = ["max_surge", "max_unavailable"]
    .map((name) => textAt(values, `upgrade_settings.${name}`) ?? "")
    .find((text) => parseInt(text) > 0);
  if (limit === undefined) return {};
  if (!limit.endsWith("%")) return { atATime: parseInt(limit) };
  // Azure rounds up.
  return { atATimePercentage: parseInt(limit), atATime: count && Math.ceil((count * parseInt(limit)) / 100) };
}
