import { mapStrings, withoutUnset } from "../core/data";
import { objectChanges, resourceChanges } from "./changes";
import { planIn } from "./input/documents";
import { readPlan } from "./input/plan";
import { Source } from "./input/source";
import { Resource } from "./model";
import { withMarksInWords } from "./opaque";
import { ImpactCause, ImpactChange, ImpactEffect } from "./report";
import { HIDDEN, withValuesHidden } from "./secrets";
import { rankOf, worstOf } from "./verdict";

// A shorter secret would blank out ordinary words.
const SHORTEST_SECRET_SOUGHT = 6;

export interface Assessment {
  readonly effect: ImpactEffect;
  /** Worst first. */
  readonly changes: ImpactChange[];
  /** How many more resources change. */
  readonly otherChanges: number;
}

export function assessPlan(source: Source, release: string): Assessment {
  const { resources, secrets, incompleteness } = readPlan(planIn(source));
  const changes = [...resourceChanges(resources, release), ...incompleteness];
  return assessment(withoutSecrets(changes, secrets), resources);
}

export function assessPair(before: Source, after: Source, release: string): Assessment {
  const { readPair } = require("./input/pair") as typeof import("./input/pair");
  const { resources = [], clusters = [] } = readPair(before, after);
  const changes = [
    ...resourceChanges(resources, release),
    ...clusters.flatMap((objects) => objectChanges(objects, release)),
  ];
  return assessment(changes, resources);
}

function assessment(found: readonly ImpactChange[], resources: readonly Resource[]): Assessment {
  const placeOf = ({ stack = "", address }: { stack?: string; address: string }): string => `${stack} ${address}`;
  const changes = found
    .map((change) => ({ change, rank: rankOf(change.effect), place: placeOf(change) }))
    .sort((a, b) => b.rank - a.rank || Number(a.place > b.place) - Number(a.place < b.place))
    .map(({ change }) => mapStrings(withoutUnset(change), withMarksInWords, (key) => key));
  const listed = new Set(changes.map(placeOf));
  const others = resources.filter((resource) => resource.action !== "none" && !listed.has(placeOf(resource)));
  return { effect: worstOf(changes.map(({ effect }) => effect)), changes, otherChanges: others.length };
}

/** A secret can lose its mark, through `nonsensitive` or in a provider, and show up again once it is decoded. */
function withoutSecrets(changes: ImpactChange[], secrets: ReadonlySet<string>): ImpactChange[] {
  const lines = [...secrets].flatMap((secret) => secret.split(/\r?\n/)).map((line) => line.trim());
  const sought = [...new Set(lines)]
    .filter(({ length }) => length >= SHORTEST_SECRET_SOUGHT)
    .sort((a, b) => b.length - a.length);
  if (sought.length === 0) return changes;
  // A value may have been cut short in the middle of a secret.
  const start = (secret: string): string => secret.slice(0, SHORTEST_SECRET_SOUGHT);
  const hide = (text: string): string =>
    sought.reduce((done, secret) => {
      const whole = done.includes(start(secret)) ? done.split(secret).join(HIDDEN) : done;
      const cut = whole.endsWith("…") ? whole.lastIndexOf(start(secret)) : -1;
      return cut >= 0 && secret.startsWith(whole.slice(cut, -1)) ? `${whole.slice(0, cut)}${HIDDEN}` : whole;
    }, text);
  // Where one side has a secret, the other has the one that it takes the place of.
  const hideIn = (cause: ImpactCause): ImpactCause => {
    const holdsOne = [cause.before, cause.after, cause.diff].some((text) => text !== undefined && hide(text) !== text);
    const { effect, source, ...texts } = holdsOne ? withValuesHidden(cause) : cause;
    return { ...mapStrings(texts, hide, (key) => key), effect, source };
  };
  return changes.map((change) => ({
    ...change,
    name: change.name && hide(change.name),
    causes: change.causes.map(hideIn),
  }));
}
