import { groupBy } from "../../core/data";
import { causesOf, TableCause } from "../causes";
import { Resource } from "../model";
import { ImpactEffect } from "../report";
import { ROSA_KUBELET_CONFIG, ROSA_MACHINE_POOL, ROSA_TUNING_CONFIG } from "../tables/rosa";
import { Table } from "../tables/table";
import { asText, isTrueAt, numberAt, textAt, valueAt } from "../values";
import { Platform } from "./platform";

export const ROSA_CONFIGS: Readonly<Record<string, Table>> = {
  rhcs_kubeletconfig: ROSA_KUBELET_CONFIG,
  rhcs_tuning_config: ROSA_TUNING_CONFIG,
};

/** What names a config within its cluster. */
export function configKey(type: string, cluster: unknown, name: unknown): string {
  return asText([type, cluster, name]);
}

export function configKeysOf({ after }: Resource): string[] {
  return [
    configKey("rhcs_kubeletconfig", after?.cluster, after?.kubelet_configs),
    ...[after?.tuning_configs ?? []].flat().map((name) => configKey("rhcs_tuning_config", after?.cluster, name)),
  ];
}

/** `configs` are those that are edited in place. */
export function rosaPlatform(configs: readonly Resource[]): Platform {
  const byKey = groupBy(configs, ({ type, after }) => configKey(type, after?.cluster, after?.name));
  const fromConfigs = (pool: Resource): TableCause[] =>
    (byKey.size > 0 ? configKeysOf(pool) : [])
      .flatMap((key) => byKey.get(key) ?? [])
      .flatMap((config) => causesOf(ROSA_CONFIGS[config.type], { ...config, prefix: `${config.type}: ` }));
  return {
    table: ROSA_MACHINE_POOL,
    identityOf: (values) => [values?.cluster, values?.name],
    sizeOf(values) {
      if (!isTrueAt(values, "autoscaling.enabled")) return { count: numberAt(values, "replicas") };
      const [min, max] = ["min", "max"].map((bound) => numberAt(values, `autoscaling.${bound}_replicas`));
      return { count: numberAt(values, "status.current_replicas"), min, max };
    },
    startsWith: (values) => numberAt(values, "replicas") ?? numberAt(values, "autoscaling.min_replicas"),
    factsOf: ({ before, after }) => ({
      hasNoVersion: [undefined, textAt(before, "current_version")].includes(valueAt(after, "version") as string),
    }),
    refine: (pool, causes) => [...causes.map((cause) => againstLiveVersion(pool, cause)), ...fromConfigs(pool)],
    notesOf: ({ createsFirst }, causes) =>
      createsFirst && causes.some(({ effect }) => effect === ImpactEffect.REPLACE)
        ? ["The provider does not wait for nodes, so the old ones start to go before the new ones are ready."]
        : [],
  };
}

/** The provider compares `version` with what the pool has, and not with what it was told before. */
function againstLiveVersion({ before, after, isPlanned }: Resource, cause: TableCause): TableCause {
  if (cause.argument !== "version" || cause.effect === ImpactEffect.NONE) return cause;
  const live = textAt(before, "current_version");
  if (live) {
    const [judged = cause] = causesOf(ROSA_MACHINE_POOL, {
      before: { version: live },
      after: { version: after?.version },
      isPlanned,
    });
    return judged;
  }
  if (valueAt(before, "version") !== undefined) return cause;
  return {
    ...cause,
    effect: ImpactEffect.UNKNOWN,
    atWorst: ImpactEffect.ROLL,
    reason: "the pool may have this version already; at worst it is roll",
  };
}
