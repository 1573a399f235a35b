import { isIP } from "node:net";
import { Field, mapElements } from "./fields";
import { hasValue, isCollection, isSet, isWhollyKnown, Path, UNKNOWN, valueAt, Values } from "./values";

/** The library that the real provider is written with: the Plugin SDK v2 or the Plugin Framework. */
export type Dialect = "sdk" | "framework";

export interface Finding {
  summary: string;
  detail?: string;
  path?: Path;
  isWarning?: boolean;
}

const FORMATS = { json: isJson, ip: (text: string) => isIP(text) !== 0, not_blank: (text: string) => /\S/.test(text) };

/** The checks that Terraform leaves to a provider. */
export function validate(dialect: Dialect, fields: Field[], config: Values): Finding[] {
  const findings: Finding[] = [];

  const lookUp = (path: string) => {
    const value = valueAt(config, path);
    return isAbsent(fieldAt(fields, path), value) ? null : value;
  };

  const visit = (field: Field, value: any, path: Path): void => {
    const report = (problem: string, isWarning = false) =>
      findings.push({ summary: `${path.join(".")} ${problem}`, path, isWarning });

    if (field.exactly_one_of) {
      const choices = [...new Set([path.join("."), ...field.exactly_one_of])];
      const given = choices.map(lookUp);
      if (!given.some(isSet) || given.filter(hasValue).length > 1) report(`needs exactly one of ${choices.join(", ")}`);
    }
    if (field.required && !isSet(value)) report("is required, and cannot be null");
    if (isAbsent(field, value)) return;
    const isAddedId = dialect === "sdk" && path.join() === "id" && !field.declared_id;
    if (isAddedId || (field.computed && !field.optional)) return void report("is computed, and cannot be set");
    if (dialect === "sdk" || value !== UNKNOWN) {
      for (const other of field.required_with ?? []) if (!isSet(lookUp(other))) report(`needs ${other}`);
    }
    // One unknown value makes the SDK skip the whole block around it, until the plan.
    if (dialect === "sdk" ? !isWhollyKnown(value) : value === UNKNOWN) return;

    for (const other of field.conflicts_with ?? []) if (hasValue(lookUp(other))) report(`conflicts with ${other}`);
    for (const problem of valueProblems(field, value)) report(problem);
    if (field.deprecated) report("is deprecated", true);
    if (field.warn_above !== undefined && value > field.warn_above) report(`is above ${field.warn_above}`, true);
    mapElements(field, value, (element, _, steps) => {
      for (const child of field.children!) visit(child, element[child.name], [...path, ...steps, child.name]);
    });
  };

  for (const field of fields) visit(field, config[field.name], [field.name]);
  return findings;
}

/** A block that is left out is an empty list, where an attribute is null. */
function isAbsent(field: Field | undefined, value: unknown): boolean {
  return !isSet(value) || (field?.isBlock === true && Array.isArray(value) && value.length === 0);
}

function fieldAt(fields: Field[], path: string): Field | undefined {
  const [first, ...rest] = path.split(".").filter((step) => !/^\d+$/.test(step));
  const field = fields.find(({ name }) => name === first);
  return rest.length === 0 ? field : fieldAt(field?.children ?? [], rest.join("."));
}

function* valueProblems(field: Field, value: any): Generator<string> {
  const { one_of, between, format, min_items = 0, max_items } = field;
  const items: any[] = isCollection(value) ? Object.values(value) : [value];
  if (field.nesting !== "single") {
    if (items.length < min_items) yield `needs at least ${min_items} items`;
    if (max_items && items.length > max_items) yield `takes at most ${max_items} items`;
  }
  const fold = (text: string) => (field.ignore_case ? text.toLowerCase() : text);
  for (const item of items.filter(hasValue)) {
    if (one_of && !one_of.map(fold).includes(fold(item))) yield `must be one of ${one_of.join(", ")}, not "${item}"`;
    if (field.integer && !Number.isInteger(item)) yield `must be a whole number, not ${item}`;
    if (between && (item < between[0] || item > between[1])) yield `must be ${between.join(" to ")}, not ${item}`;
    if (format && !FORMATS[format](item)) yield `does not have the format ${format}`;
  }
}

/** The SDK's check lets an empty text through. */
function isJson(text: string): boolean {
  try {
    JSON.parse(text || "null");
    return true;
  } catch {
    return false;
  }
}
