import type { Assessment } from "./assess";
import { ImpactChange, ImpactEffect } from "./report";

/** How a change is judged. */
export interface ChangeImpactOptions {
  /**
   * The OpenShift release whose rules hold for machine configs, such as `"4.18"`.
   *
   * @default "4.22"
   */
  readonly openshiftVersion?: string;
}

/**
 * What a change will do to running nodes and workloads. The `managed-k8s impact` command gives the same.
 *
 * Each input is a path, or the text itself, such as what `Testing.synth` gives.
 */
export class ChangeImpact {
  /** Judges the output of `terraform show -json`, whatever wrote the configuration. */
  public static ofPlan(plan: string, options?: ChangeImpactOptions): ChangeImpact {
    return new ChangeImpact(library().judgePlan(plan, options));
  }

  /** Judges two synth outputs, or two sets of manifests. It needs no credentials. */
  public static between(before: string, after: string, options?: ChangeImpactOptions): ChangeImpact {
    return new ChangeImpact(library().judgePair(before, after, options));
  }

  /** The worst effect of any change. */
  public readonly effect: ImpactEffect;

  /** One for each pool, machine config and Flux configuration that changes, worst first. */
  public readonly changes: ImpactChange[];

  readonly #assessment: Assessment;

  private constructor(assessment: Assessment) {
    this.effect = assessment.effect;
    this.changes = assessment.changes;
    this.#assessment = assessment;
  }

  /** Throws, with a report of them, if any changes have a worse effect than this. `unknown` is worse than all. */
  public assertAtMost(effect: ImpactEffect): void {
    library().assertAtMost(this.#assessment, effect);
  }

  /** The report for a terminal, without colour. */
  public toText(): string {
    return library().asTerminalText(this.#assessment, false);
  }

  /** The report for a pull request. */
  public toMarkdown(): string {
    return library().asMarkdown(this.#assessment);
  }

  /** The report as JSON, with its format version. */
  public toJsonText(): string {
    return library().asJson(this.#assessment);
  }
}

function library(): typeof import("./library") {
  return require("./library") as typeof import("./library");
}
