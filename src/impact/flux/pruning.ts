import { TableCause } from "../causes";
import { ownCause } from "../judge";
import { isOpaque } from "../opaque";
import { ImpactEffect } from "../report";
import { PRUNE_OFF_FIRST, PRUNING } from "../tables/flux";

// Here `undefined` is for what cannot be seen.

const { IN_PLACE, PRUNE, UNKNOWN } = ImpactEffect;

export function flagOf(value: unknown): boolean | undefined {
  return isOpaque(value) ? undefined : String(value) === "true";
}

export function anyOf(flags: readonly (boolean | undefined)[]): boolean | undefined {
  return flags.includes(true) || (flags.includes(undefined) ? undefined : false);
}

export function allOf(flags: readonly (boolean | undefined)[]): boolean | undefined {
  return !flags.includes(false) && (flags.includes(undefined) ? undefined : true);
}

/** What deleting a kustomization does. Its old setting counts, even if the same edit turns prune off. */
export function deletion(attribute: string, prunes: boolean | undefined): TableCause {
  const cause =
    prunes === undefined
      ? {
          ...ownCause(attribute, UNKNOWN, "it may be deleted with all of its workloads; at worst it is prune"),
          atWorst: PRUNE,
        }
      : prunes
        ? ownCause(attribute, PRUNE, "it is deleted, and Flux deletes all of its workloads", PRUNE_OFF_FIRST)
        : ownCause(attribute, IN_PLACE, "it is deleted, and its workloads keep running with nothing to manage them");
  return { ...cause, source: PRUNING };
}

/** What an uninstall that takes Flux's CRDs along does to the kustomizations that stay. */
export function removalOfFlux(somePrunes: boolean | undefined): TableCause[] {
  if (somePrunes === false) return [];
  const reason = "Flux's objects go with its CRDs, and those that prune take their workloads along";
  return [{ ...deletion("(kustomizations)", somePrunes), reason }];
}
