import { hasValue, mapValues, UNKNOWN, Values } from "./values";

/** What a schema cannot say about an argument. */
export interface Constraint {
  conflicts_with?: string[];
  exactly_one_of?: string[];
  required_with?: string[];
  one_of?: string[];
  ignore_case?: boolean;
  between?: [number, number];
  integer?: boolean;
  format?: "json" | "ip" | "not_blank";
  min_items?: number;
  max_items?: number;
  warn_above?: number;
  default?: unknown;
  force_new?: boolean;
  non_updatable?: boolean;
  computed_block?: boolean;
  hashed_in_state?: boolean;
  /** The Plugin Framework plans every computed value of an update as unknown, except these. */
  keeps_state?: boolean;
  /** The SDK adds an optional `id` to every schema, and refuses a value for it unless the type declares it too. */
  declared_id?: boolean;
}

/** By path, with `*` for the elements of a list: `taints.*.key`. */
export type Constraints = Record<string, Constraint>;

/** An attribute or a block of a schema, with its constraints. */
export interface Field extends Constraint {
  name: string;
  /** Terraform's notation, such as `["list", "string"]`. A field has either this or `children`. */
  type?: any;
  children?: Field[];
  nesting?: "single" | "group" | "list" | "set" | "map";
  isBlock?: boolean;
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  sensitive?: boolean;
  deprecated?: boolean;
}

export const holdsOne = ({ nesting }: Pick<Field, "nesting">) => nesting === "single" || nesting === "group";

/** Reads a `block` of `terraform providers schema -json`. */
export function fieldsOf(block: any, constraints: Constraints = {}, prefix = ""): Field[] {
  const nested = (name: string, inner: any, nesting: Field["nesting"]) => ({
    nesting,
    children: fieldsOf(inner, constraints, `${prefix}${name}.${holdsOne({ nesting }) ? "" : "*."}`),
  });
  const attributes = Object.entries<any>(block.attributes ?? {}).map(([name, { nested_type: inner, ...flags }]) => ({
    name,
    ...flags,
    ...(inner && nested(name, inner, inner.nesting_mode)),
  }));
  const blocks = Object.entries<any>(block.block_types ?? {}).map(
    ([name, { block: inner, nesting_mode, ...limits }]) => ({
      name,
      isBlock: true,
      deprecated: inner.deprecated,
      ...limits,
      ...nested(name, inner, nesting_mode),
    }),
  );
  return [...attributes, ...blocks].map((field) => ({ ...field, ...constraints[prefix + field.name] }));
}

export function mapFields(fields: Field[], valueOf: (field: Field) => unknown): Values {
  return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
}

/** Takes the same element out of another value of the field. */
export type Twin = (other: any) => any;

/** Changes each known object that a field with children holds. `steps` lead from the field to the object. */
export function mapElements(
  field: Field,
  value: any,
  change: (element: Values, twin: Twin, steps: (string | number)[]) => unknown,
): any {
  if (!field.children || !hasValue(value)) return value;
  if (holdsOne(field)) return change(value, (other) => other, []);
  const each = (element: any, key: string | number) =>
    hasValue(element) ? change(element, (other) => other?.[key], [key]) : element;
  return field.nesting === "map" ? mapValues(value, each) : value.map(each);
}

/** A copy with exactly the schema's fields. What is missing is null, or an empty list of blocks. */
export function shaped(fields: Field[], values: Values): Values {
  return mapFields(fields, (field) => {
    const value = values[field.name];
    if (value === UNKNOWN) return UNKNOWN;
    if (!hasValue(value)) return field.isBlock && !holdsOne(field) ? (field.nesting === "map" ? {} : []) : null;
    return field.children ? mapElements(field, value, (element) => shaped(field.children!, element)) : value;
  });
}
