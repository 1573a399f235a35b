import { SHAPES } from "../generated/shapes";
import { ValueType } from "./shape-types";
import { closest, suggest } from "./spelling";

/** Looks in the struct first, then one level down: `amiType` belongs in `eks`. */
export function suggestProp(key: string, struct: string): string {
  const names = Object.keys(SHAPES[struct]);
  const nested = Object.entries(SHAPES[struct]).find(
    ([, { type }]) => typeof type === "object" && "struct" in type && Object.hasOwn(SHAPES[type.struct], key),
  );
  return nested && !closest(key, names) ? `did you mean ${nested[0]}.${key}?` : suggest(key, names);
}

export function describeType(type: ValueType): string {
  if (typeof type === "string") return type === "boolean" ? "true or false" : `a ${type}`;
  if ("map" in type && type.map === "any") return "an object";
  if ("list" in type) return `a list, each item ${describeType(type.list)}`;
  if ("map" in type) return `a map, each value ${describeType(type.map)}`;
  if ("struct" in type) return `an object with props from: ${Object.keys(SHAPES[type.struct]).join(", ")}`;
  if ("instance" in type)
    return type.instance === "ITerraformDependable" ? "a resource or construct" : `a ${type.instance}`;
  const members = Object.entries(type.members).map(([name, value]) => `${type.enum}.${name} ("${value}")`);
  return `one of ${members.join(", ")}`;
}

export function describeValue(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" ? "an object of this kind" : `a ${typeof value}`;
}
