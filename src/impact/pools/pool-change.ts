import { compact, nonEmpty } from "../../core/data";
import { causesOf, TableCause } from "../causes";
import { causesOfAction, changeOf, moveInstead, ownCause } from "../judge";
import { Instances, Resource } from "../model";
import { holdsUnknown } from "../opaque";
import { ImpactChange, ImpactEffect, ImpactNodes } from "../report";
import { NEW_POOL_FIRST } from "../tables/table";
import { asText } from "../values";
import { Platform, Size } from "./platform";

const { NONE, IN_PLACE, NEW_NODES_ONLY, SCALE_DOWN, ROLL, REPLACE, REJECTED } = ImpactEffect;

const IF_RENAMED =
  "If its construct was renamed, give it the old name and a moved block for each of its resources. If not, apply the new pool first, as Terraform does not wait for it.";

/** `successorOf` finds a new resource that is the same pool. `hasNewPool` says whether its stack gets any. */
export function poolChange(
  pool: Resource,
  platform: Platform,
  successorOf: (identity: string) => Resource | undefined,
  hasNewPool: boolean,
): ImpactChange | undefined {
  const { table, whenCreated } = platform;
  const sizes = (): Size[] =>
    [pool.before, pool.after].map((values) => platform.sizeOf?.(values, pool.isPlanned) ?? {});
  const edits = (): TableCause[] => {
    const own = pool.action === "none" ? [] : causesOf(table, { ...pool, facts: platform.factsOf?.(pool) });
    const refined = platform.refine?.(pool, own) ?? own;
    if (pool.action === "none") return refined;
    return [...refined.map((cause) => againstSize(sizes(), cause)), ...newCeiling(sizes(), own)];
  };
  const causes = pool.action === "create" && whenCreated ? [whenCreated] : causesOfAction(pool, table, edits);
  if (causes.length === 0) return undefined;

  const isReplaced = causes.some(({ effect }) => effect === REPLACE);
  const identity = identityIn(platform, pool.before);
  if (isReplaced && pool.createsFirst && identity && identity === identityIn(platform, pool.configured)) {
    const reason = "the new one would need the name that the old one still has";
    causes.push(ownCause("lifecycle.create_before_destroy", REJECTED, reason, NEW_POOL_FIRST));
  }
  const change = changeOf(pool, table.kind, causes) as ImpactChange;
  const successor = pool.action === "delete" && identity ? successorOf(identity) : undefined;
  const mayBeRenamed = pool.action === "delete" && hasNewPool && platform.sizeOf !== undefined;
  const [before, after] = sizes();
  // A plan may still give the live size for after the apply.
  const target = after.max === undefined ? { count: platform.startsWith?.(pool.after) ?? after.count } : after;
  const nodes = nodesOf(change.effect, before, target, () => platform.paceOf?.(pool, causes, before));
  return {
    ...change,
    name: platform.nameOf ? (platform.nameOf(pool.before) ?? platform.nameOf(pool.after)) : change.name,
    nodes: inAllInstances(nodes, pool.instances),
    replacement:
      isReplaced && platform.sizeOf
        ? { newFirst: Boolean(pool.createsFirst), startsWith: platform.startsWith?.(pool.configured) }
        : undefined,
    notes: nonEmpty(platform.notesOf?.(pool, causes)),
    saferWay: successor ? moveInstead(pool, successor, "pool") : mayBeRenamed ? IF_RENAMED : change.saferWay,
  };
}

export function identityIn(platform: Platform, values: Resource["before"]): string | undefined {
  const identity = platform.identityOf?.(values);
  // The cluster may be an expression, which is the same on both sides. The name must be seen.
  return identity && identity.at(-1) !== undefined && !holdsUnknown(identity.at(-1)) ? asText(identity) : undefined;
}

/** A lower maximum that the pool is within removes no node. */
function againstSize([{ count }, { max }]: Size[], cause: TableCause): TableCause {
  const isWithin = count !== undefined && max !== undefined && count <= max;
  return isWithin && cause.effect === SCALE_DOWN && /\bmax_/.test(cause.argument)
    ? { ...cause, effect: IN_PLACE, reason: "the pool is within the new maximum" }
    : cause;
}

/** Terraform changes the instances of a block side by side. */
function inAllInstances(nodes: ImpactNodes | undefined, instances: Instances = 1): ImpactNodes | undefined {
  if (!nodes || instances === 1) return nodes;
  const { count, min, max, atATime, atATimePercentage } = nodes;
  const times = (each: number | undefined): number | undefined =>
    each === undefined || instances === "unseen" ? undefined : each * instances;
  return compact({ count: times(count), min: times(min), max: times(max), atATime: times(atATime), atATimePercentage });
}

/** Between a fixed size and autoscaling no one argument gets lower, and yet the pool may. */
function newCeiling([before, after]: Size[], causes: readonly TableCause[]): TableCause[] {
  if ((before.max === undefined) === (after.max === undefined) || causes.some(({ effect }) => effect === SCALE_DOWN))
    return [];
  const [most, limit] = [before.count ?? before.max, after.max ?? after.count];
  if (most === undefined || limit === undefined || limit >= most) return [];
  return [
    { ...ownCause("(size)", SCALE_DOWN, "the pool may have fewer nodes"), before: String(most), after: String(limit) },
  ];
}

function nodesOf(
  effect: ImpactEffect,
  before: Size,
  after: Size,
  pace: () => ImpactNodes | undefined,
): ImpactNodes | undefined {
  if ([NONE, IN_PLACE, NEW_NODES_ONLY, REJECTED].includes(effect)) return undefined;
  if (effect !== SCALE_DOWN) {
    const size = before.count === undefined ? before : { count: before.count };
    return compact({ ...size, ...(effect === ROLL && pace()) });
  }
  const limit = Math.min(after.count ?? Infinity, after.max ?? Infinity);
  const above = (count: number | undefined): number | undefined =>
    count === undefined ? undefined : Math.max(count - limit, 0);
  if (limit === Infinity) return undefined;
  return compact(
    before.count === undefined ? { min: above(before.min), max: above(before.max) } : { count: above(before.count) },
  );
}
