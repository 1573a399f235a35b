export type Severity = "error" | "warning";

/** What a rule says about itself. docs/rules.md is generated from this. */
export interface RuleInfo {
  /** Stable: users waive by it. */
  readonly id: string;
  /** An error is what the platform would refuse, or what loses data. Advice is a warning. */
  readonly severity: Severity;
  /** What holds when the rule is met. */
  readonly summary: string;
  /** What to do, for findings that do not bring their own. */
  readonly fix: string;
  /** A URL, or the name of a page in docs/. */
  readonly source: string;
}

/** Plain data in, findings out. It never throws, and it skips what it cannot see. */
export interface Rule<Spec> extends RuleInfo {
  check(spec: Spec): Iterable<Finding>;
}

export interface Finding {
  /** The prop, as the user wrote it: `taints[0].key`. */
  readonly path: string;
  /** Shown if the key is there, as "not set" if undefined. Leave the key out for what may be secret. */
  readonly value?: unknown;
  readonly fix?: string;
  /** Lowers one finding of an error rule, where it is not sure that the platform refuses. */
  readonly severity?: "warning";
}

/** The path of a map's entry. */
export function entryPath(map: string, key: string): string {
  return `${map}[${JSON.stringify(key)}]`;
}
