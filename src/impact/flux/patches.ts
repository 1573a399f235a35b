import { yamlIn } from "../../cluster/yaml/embedded";
import { isPlainObject } from "../../core/data";
import { isOpaque } from "../opaque";
import { asText, isTrueAt, objectsIn, valueAt } from "../values";
import { anyOf } from "./pruning";

const IDENTITY = /^\/(kind|metadata(\/name|\/namespace)?)$/;

/** Whether an edit of a Kustomization's patches takes an object out of what it builds. `undefined` if that cannot be seen. */
export function takesObjectsAway(before: unknown, after: unknown): boolean | undefined {
  const [old, wanted] = [before, after].map((list) => [list ?? []].flat());
  const onlyIn = (list: unknown[], other: unknown[]): unknown[] => {
    const known = new Set(other.map(textOf));
    return list.filter((entry) => !known.has(textOf(entry)));
  };
  const [added, removed] = [onlyIn(wanted, old), onlyIn(old, wanted)];
  return anyOf([...added.map(deletes), ...[...added, ...removed].map(renames)]);
}

function textOf(entry: unknown): string {
  const patch = valueAt(entry, "patch");
  return asText([valueAt(entry, "target"), valueAt(entry, "options"), yamlIn(patch) ?? patch]);
}

/** Deeper in a patch, the directive deletes only a field or an item of a list. */
function deletes(entry: unknown): boolean | undefined {
  return documentsOf(entry)?.some((document) => isPlainObject(document) && document.$patch === "delete");
}

/** The object under its old name is then gone from the build. */
function renames(entry: unknown): boolean | undefined {
  if (isTrueAt(entry, "options.allowNameChange") || isTrueAt(entry, "options.allowKindChange")) return true;
  const operations = documentsOf(entry)?.filter(Array.isArray).flatMap(objectsIn);
  return operations?.some(({ op, path }) => op !== "test" && IDENTITY.test(String(path)));
}

function documentsOf(entry: unknown): unknown[] | undefined {
  const documents = yamlIn(valueAt(entry, "patch"));
  return documents?.some((document) => typeof document === "string" && isOpaque(document)) ? undefined : documents;
}
