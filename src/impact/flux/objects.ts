import { Data, groupBy, isPlainObject } from "../../core/data";
import { causesOf, TableCause } from "../causes";
import { changeOf, ownCause } from "../judge";
import { ClusterObjects, Delivered } from "../model";
import { isOpaque } from "../opaque";
import { ImpactChange, ImpactEffect } from "../report";
import { KUSTOMIZATION, SOURCE } from "../tables/flux";
import { asText, textAt, valueAt } from "../values";
import { takesObjectsAway } from "./patches";
import { allOf, anyOf, deletion, flagOf } from "./pruning";

const { NONE, IN_PLACE, REPLACE, DESTROY, UNKNOWN } = ImpactEffect;
const SOURCE_KINDS = ["GitRepository", "Bucket", "OCIRepository"];

/** One change for each resource or manifest that delivers Flux's objects. */
export function fluxObjectChanges({ before, after }: ClusterObjects): ImpactChange[] {
  const [old, wanted] = [before, after].map((all) =>
    groupBy(
      all.filter(({ object }) => isFlux(object)),
      ({ address }) => address,
    ),
  );
  const users = groupBy(
    after.filter(({ object }) => isKustomization(object)),
    ({ object }) => sourceKeyOf(object),
  );
  const prunesFrom = (source: Data): boolean | undefined => {
    const known = users.get(keyOf(source));
    // Kustomizations that the input does not show may use it.
    return known && anyOf(known.map(({ object }) => flagOf(valueAt(object, "spec.prune"))));
  };
  return [...new Set([...old.keys(), ...wanted.keys()])].flatMap((address) => {
    const [from = [], to = []] = [old.get(address), wanted.get(address)];
    const [{ stack, object }] = [...from, ...to];
    const change = changeOf({ address, stack }, KUSTOMIZATION.kind, causesFor(from, to, prunesFrom));
    return change ? { ...change, name: textAt(object, "metadata.name") } : [];
  });
}

export function isKustomization({ apiVersion, kind }: Data): boolean {
  return kind === "Kustomization" && String(apiVersion).startsWith("kustomize.toolkit.fluxcd.io/");
}

/** Whether deleting a Kustomization deletes its workloads. */
export function prunesWhenDeleted(object: Data): boolean | undefined {
  const [policy, suspend, prune] = ["deletionPolicy", "suspend", "prune"].map((name) =>
    valueAt(object, `spec.${name}`),
  );
  if (flagOf(suspend) || policy === "Orphan") return false;
  const deletes =
    policy === "Delete" || policy === "WaitForTermination" || (isOpaque(policy) ? undefined : flagOf(prune));
  return deletes && isOpaque(suspend) ? undefined : deletes;
}

function causesFor(
  from: readonly Delivered[],
  to: readonly Delivered[],
  prunesFrom: (source: Data) => boolean | undefined,
): TableCause[] {
  if (from.length === 0) return [ownCause("(created)", NONE, "it is new, so nothing runs from it yet")];
  const deletions = (gone: readonly Delivered[], mayStay: boolean = false): TableCause[] =>
    gone
      .filter(({ object }) => isKustomization(object))
      .map(({ object }) => {
        const prunes = prunesWhenDeleted(object);
        return deletion(titleOf(object), prunes && mayStay ? undefined : prunes);
      });
  if (to.length === 0 || to.some(({ isReplaced }) => isReplaced)) {
    const { reason } = (from.some(({ object }) => isKustomization(object)) ? KUSTOMIZATION : SOURCE).removal;
    const pruned = deletions(from).filter(({ effect }) => effect !== IN_PLACE);
    const whole =
      to.length === 0
        ? ownCause("(deleted)", DESTROY, pruned.length > 0 ? "Flux's objects are deleted" : reason)
        : ownCause("(replaced)", REPLACE, "Flux's objects are deleted, and made again");
    return [whole, ...pruned];
  }
  const [old, wanted] = [from, to].map((all) => new Map(all.map(({ object }) => [keyOf(object), object])));
  const added = [...wanted].filter(([key]) => !old.has(key));
  return [
    ...deletions(
      from.filter(({ object }) => !wanted.has(keyOf(object))),
      added.some(([key]) => isOpaque(key)),
    ),
    ...[...wanted].flatMap(([key, object]) => {
      const before = old.get(key);
      return before
        ? editsOf(before, object, prunesFrom)
        : ownCause(titleOf(object), IN_PLACE, "it is new, and Flux applies it");
    }),
  ];
}

function editsOf(before: Data, after: Data, prunesFrom: (source: Data) => boolean | undefined): TableCause[] {
  if (asText(before.spec) === asText(after.spec)) return [];
  const title = titleOf(after);
  if (typeof before.spec === "string" && typeof after.spec === "string")
    return [ownCause(`${title}: spec`, UNKNOWN, "it cannot be seen")];
  const [table, prunes] = isKustomization(after)
    ? [KUSTOMIZATION, flagOf(valueAt(after, "spec.prune"))]
    : [SOURCE, prunesFrom(after)];
  const takesAway = takesObjectsAway(valueAt(before, "spec.patches"), valueAt(after, "spec.patches"));
  return causesOf(table, {
    before: specOf(before),
    after: specOf(after),
    isPlanned: false,
    facts: { prunes, prunesByPatch: allOf([prunes, takesAway]) },
    prefix: `${title}: spec.`,
  });
}

/** A spec whose reference to its source is in one form. */
function specOf(object: Data): unknown {
  const { spec } = object;
  if (!isPlainObject(spec) || !isPlainObject(spec.sourceRef)) return spec;
  const { kind, name, namespace } = spec.sourceRef;
  return { ...spec, sourceRef: { kind, name, namespace: namespace || valueAt(object, "metadata.namespace") } };
}

function isFlux(object: Data): boolean {
  const isSource =
    SOURCE_KINDS.includes(String(object.kind)) && String(object.apiVersion).startsWith("source.toolkit.fluxcd.io/");
  return isSource || isKustomization(object);
}

function keyOf(object: Data): string {
  return asText([object.kind, valueAt(object, "metadata.namespace"), valueAt(object, "metadata.name")]);
}

function sourceKeyOf(object: Data): string {
  const [kind, namespace, name] = ["kind", "namespace", "name"].map((key) => valueAt(object, `spec.sourceRef.${key}`));
  return asText([kind, namespace ?? valueAt(object, "metadata.namespace"), name]);
}

function titleOf(object: Data): string {
  return `${String(object.kind)}/${String(valueAt(object, "metadata.name"))}`;
}
