import { readOptions } from "../core/read-props";
import { DEFAULT_VERSION, releaseOf, VERSION_FIX } from "../openshift/versions";
import { Assessment, assessPair, assessPlan } from "./assess";
import { ChangeImpactOptions } from "./change-impact";
import { asTerminalText } from "./format/text";
import { Source } from "./input/source";
import { ImpactEffect } from "./report";
import { EFFECTS, rankOf } from "./verdict";

// What `ChangeImpact` loads when it is first used.

export { asJson } from "./format/json";
export { asMarkdown } from "./format/markdown";
export { asTerminalText };

export function judgePlan(plan: string, options: ChangeImpactOptions | undefined): Assessment {
  return assessPlan(sourceOf("plan", plan), releaseIn(options));
}

export function judgePair(before: string, after: string, options: ChangeImpactOptions | undefined): Assessment {
  return assessPair(sourceOf("before", before), sourceOf("after", after), releaseIn(options));
}

export function assertAtMost(assessment: Assessment, effect: ImpactEffect): void {
  if (!EFFECTS.includes(effect))
    throw new Error(`ChangeImpact: effect is ${JSON.stringify(effect)}; use one of: ${EFFECTS.join(", ")}`);
  const changes = assessment.changes.filter((change) => rankOf(change.effect) > rankOf(effect));
  if (changes.length > 0)
    throw new Error(
      `The change does more than ${effect}:\n\n${asTerminalText({ ...assessment, changes, otherChanges: 0 }, false)}`,
    );
}

function sourceOf(name: string, given: unknown): Source {
  if (typeof given !== "string")
    throw new Error(`ChangeImpact: ${name} is no string; give a path, or text such as Testing.synth(stack)`);
  return /^\s*(\{|$)|\n/.test(given) ? { name, text: given } : { name: given };
}

function releaseIn(options: ChangeImpactOptions = {}): string {
  const { openshiftVersion = DEFAULT_VERSION } = readOptions("ChangeImpact", options, "ChangeImpactOptions");
  const release = releaseOf(openshiftVersion);
  if (!release)
    throw new Error(`ChangeImpact: openshiftVersion is ${JSON.stringify(openshiftVersion)}; ${VERSION_FIX}`);
  return release;
}
