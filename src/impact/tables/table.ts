import { ImpactEffect } from "../report";

/** What holds of the old and the new value. See conditions.ts. */
export type ValueCondition =
  | "lower"
  | "lowerLimit"
  | "older"
  | "emptied"
  | "added"
  | "toCilium"
  | "samePath"
  | "sameUrl"
  | "addedOrRemoved"
  | "addsNoExecute"
  | "leavesLinux"
  | "dropsItems"
  | "turnedOn";

/** What holds of the whole resource. Its platform works these out. */
export type Fact =
  | "prunes"
  | "prunesByPatch"
  | "leavesKubenetForOverlay"
  | "forcesNew"
  | "ignoresCount"
  | "lacksRotationName"
  | "sparesLabels"
  | "sparesTaints"
  | "refreshesTags"
  | "dropsGroups"
  | "hasNoVersion";

export interface Outcome {
  readonly effect: ImpactEffect;
  readonly reason: string;
  readonly saferWay?: string;
}

/** What an edit of some arguments does. An entry for a block covers all that is in it. */
export interface Row extends Outcome {
  /** Paths without positions, with white space between them. */
  readonly arguments: string;
  readonly source: string;
  /** The first that holds takes the place of the row's own outcome. */
  readonly cases?: readonly (Outcome & { readonly when: ValueCondition | Fact })[];
}

/** All that we know of one type. Each list of paths has white space between them. */
export interface Table {
  /** What a report calls it. */
  readonly kind: string;
  readonly rows: readonly Row[];
  /** What only the provider sets. */
  readonly outputs?: string;
  /** What keeps its value when it is removed, and may have had it already when it is added. */
  readonly computed?: string;
  /** The names of lists whose order means nothing. */
  readonly sets?: string;
  /** The names of values that no report shows. */
  readonly hidden?: string;
  /** The provider's defaults, other than nothing, 0 and false. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  /** What deleting it does. */
  readonly removal: Omit<Outcome, "effect">;
}

export const NEW_POOL_FIRST = "Add a second pool, apply, wait for its nodes, and then remove this one.";
export const POOL_REMOVAL = { reason: "the pool and all of its nodes are deleted" };

/** The paths of some names in one block. */
export function within(block: string, names: string): string {
  return names.replace(/\w+/g, `${block}.$&`);
}

export function namesIn(list: string = ""): string[] {
  return list.split(/\s+/).filter(Boolean);
}
