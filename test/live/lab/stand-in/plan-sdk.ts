import { createHash } from "node:crypto";
import { Field, mapElements, mapFields } from "./fields";
import { hasValue, isCollection, isSet, isZero, Path, same, UNKNOWN, Values } from "./values";

const BASE64 = /^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

/** A script's bytes. Whatever Go can decode as base64 is taken to be that. */
export function scriptBytes(script: string): Buffer {
  return Buffer.from(script, BASE64.test(script.replace(/[\r\n]/g, "")) ? "base64" : "utf8");
}

/**
 * Plans as the Plugin SDK does. It reads Terraform's proposal and not the configuration, so a computed script that is
 * left out is hashed too, as the proposal holds the state's value.
 */
export function planAsSdk(fields: Field[], prior: Values | null | undefined, proposed: Values): Values {
  return mapFields(fields, (field) => {
    const before = prior?.[field.name] ?? null;
    let value = proposed[field.name] ?? field.default ?? null;
    // A list of blocks is compared as it was given, before anything in it is hashed.
    if (prior && field.children && same(before, value)) return before;
    if (field.hashed_in_state && hasValue(value)) value = createHash("sha1").update(scriptBytes(value)).digest("hex");

    const isLeftToCloud = field.computed ? !isSet(value) || value === "" : field.computed_block && isZero(value);
    if (isLeftToCloud) return prior ? before : UNKNOWN;
    value = mapElements(field, value, (element, twin) => planAsSdk(field.children!, twin(before), element));
    return prior && isEquivalent(field, before, value) ? before : value;
  });
}

function isEquivalent({ type }: Field, before: any, after: any): boolean {
  if (isZero(before) && isZero(after)) return true;
  if (type?.[0] !== "set" || !isCollection(before) || !isCollection(after)) return same(before, after);
  const sorted = (set: Values) => set.map((element: unknown) => JSON.stringify(element)).sort();
  return same(sorted(before), sorted(after));
}

/** The changed arguments that have a flag. A block's own flag is about the number of its elements alone. */
export function changedWith(
  flag: "force_new" | "non_updatable",
  fields: Field[],
  { prior, planned, proposed }: { prior?: Values; planned?: Values; proposed?: Values },
): Path[] {
  return fields.flatMap((field): Path[] => {
    const [before, after, given] = [prior, planned, proposed].map((values) => values?.[field.name]);
    // The second test is for a hash that `ignore_changes` hands back, and that was hashed again.
    if (isEquivalent(field, before, after) || (field.hashed_in_state && same(before, given))) return [];
    const own = field[flag] ? [[field.name]] : [];
    if (!field.children || field.nesting !== "list" || after === UNKNOWN) return own;

    const inner = Array.from({ length: Math.max(before?.length ?? 0, after.length) }, (_, at) =>
      changedWith(flag, field.children!, { prior: before?.[at], planned: after[at], proposed: given?.[at] }).map(
        (path) => [field.name, at, ...path],
      ),
    ).flat();
    if (before?.length === after.length) return inner;
    return inner.length > 0 ? [[field.name]] : own;
  });
}

/** The SDK refuses this in a plan, though not in a validation. */
export function hasNullInList(value: unknown): boolean {
  if (Array.isArray(value) && value.includes(null)) return true;
  return isCollection(value) && Object.values(value).some(hasNullInList);
}
