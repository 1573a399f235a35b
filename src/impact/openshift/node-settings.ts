import { Data, groupBy } from "../../core/data";
import { isKind } from "../../openshift/kinds";
import { ClusterObjects, Delivered } from "../model";
import { ImpactChange, ImpactEffect } from "../report";
import { operatorOf } from "../tables/node-settings";
import { textAt, valueAt } from "../values";
import { isSame } from "./values";

const REASON = "an operator takes it to nodes, which may drain or reboot, and we do not model how";
const STRANGE = "we have no entry for this kind; it is misspelt, or newer than this library";

/** A change for each object that reaches nodes by a way that is not modelled. */
export function nodeSettingChanges({ before, after }: ClusterObjects): ImpactChange[] {
  const [old, wanted] = [before, after].map((side) =>
    groupBy(
      side.filter(({ object }) => operatorOf(object) || isOfStrangeKind(object)),
      ({ object }) => JSON.stringify([object.kind, valueAt(object, "metadata.name")]),
    ),
  );
  return [...new Set([...old.keys(), ...wanted.keys()])].flatMap((identity) => {
    const [from = [], to = []] = [old.get(identity), wanted.get(identity)];
    const attribute = whatChanges(from, to);
    if (!attribute) return [];
    const [{ address, stack, object }] = [...to, ...from];
    const effect = ImpactEffect.UNKNOWN;
    const source = operatorOf(object);
    const causes = [{ attribute, effect, reason: source ? REASON : STRANGE, source }];
    return { address, stack, kind: String(object.kind), name: textAt(object, "metadata.name"), effect, causes };
  });
}

function isOfStrangeKind({ apiVersion, kind }: Data): boolean {
  const isJudged = isKind(kind) || kind === "MachineConfiguration";
  return !isJudged && String(apiVersion).startsWith("machineconfiguration.openshift.io/");
}

function whatChanges(from: readonly Delivered[], to: readonly Delivered[]): string | undefined {
  if (from.length === 0) return "(created)";
  if (to.length === 0) return "(deleted)";
  if (to.some(({ isReplaced }) => isReplaced)) return "(replaced)";
  const [old, wanted] = [from, to].map((side) => side.map(({ object }) => object.spec));
  return isSame(old, wanted) ? undefined : "spec";
}
