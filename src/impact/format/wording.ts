import { groupBy } from "../../core/data";
import { counted } from "../../core/printable";
import type { Assessment } from "../assess";
import { ImpactCause, ImpactChange, ImpactEffect, ImpactNodes } from "../report";

// The words that the text and the Markdown share.

const MOST_CAUSES = 8;
const MOST_DIFF_LINES = 40;

export function summaryOf({ changes, otherChanges }: Assessment): string {
  const counts = Array.from(
    groupBy(changes, ({ effect }) => effect),
    ([effect, { length }]) => `${length} ${effect}`,
  );
  const own =
    changes.length > 0
      ? `${counted(changes.length, "change")}: ${counts.join(", ")}.`
      : "No pool, machine config or Flux configuration changes.";
  return otherChanges > 0
    ? `${own} ${counted(otherChanges, "other resource")} ${otherChanges === 1 ? "changes" : "change"} too.`
    : own;
}

export function titleOf({ kind, name }: ImpactChange): string {
  return name === undefined ? kind : `${kind} ${name}`;
}

export function placeOf({ stack, address }: ImpactChange): string {
  return stack === undefined ? address : `${stack}: ${address}`;
}

export function nodesOf({ nodes, pools, pausedPools }: ImpactChange): string {
  const held = pausedPools?.length
    ? pausedPools.length === pools?.length
      ? "held by a pause"
      : "partly held by a pause"
    : undefined;
  return [amountOf(nodes), paceOf(nodes), held].filter(Boolean).join(", ");
}

function amountOf({ count, min, max }: ImpactNodes = {}): string | undefined {
  if (count !== undefined || (max !== undefined && min === max)) return String(count ?? max);
  return max === undefined ? undefined : min ? `${min} to ${max}` : `up to ${max}`;
}

function paceOf({ atATime, atATimePercentage }: ImpactNodes = {}): string | undefined {
  if (atATimePercentage === 100) return "all at once";
  return atATime ? `${atATime} at a time` : atATimePercentage ? `${atATimePercentage}% at a time` : undefined;
}

/** The sentences that follow the causes. */
export function remarksOf({ replacement, pools, notes = [], effect }: ImpactChange): string[] {
  const size = replacement?.startsWith === undefined ? "" : ` with ${counted(replacement.startsWith, "node")}`;
  const order = replacement?.newFirst
    ? `The new pool comes first${size}.${replacement.startsWith === 0 ? " Capacity drops to zero." : ""}`
    : `The old one goes first, so capacity drops to zero until the new one starts${size}.`;
  const reach = pools?.length && effect !== ImpactEffect.NONE ? [`Pools: ${pools.join(", ")}.`] : [];
  return [...(replacement && effect !== ImpactEffect.REJECTED ? [order] : []), ...reach, ...notes.map(asSentence)];
}

export function asSentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

/** Causes with one reason stand together, so that it is said once. */
export function groupsOf({ causes }: ImpactChange): { groups: ImpactCause[][]; more?: string } {
  const left = causes.length - MOST_CAUSES;
  const groups = [...groupBy(causes.slice(0, MOST_CAUSES), ({ effect, reason }) => `${effect} ${reason}`).values()];
  return { groups, more: left > 0 ? `and ${left} more, which the JSON format lists` : undefined };
}

export function diffLinesOf({ diff }: ImpactCause): string[] {
  const lines = diff?.trimEnd().split("\n") ?? [];
  const left = lines.length - MOST_DIFF_LINES;
  return left > 0
    ? [...lines.slice(0, MOST_DIFF_LINES), `… ${counted(left, "more line")}, which the JSON format has`]
    : lines;
}
