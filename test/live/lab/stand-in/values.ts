import { isDeepStrictEqual } from "node:util";

/** A value that Terraform will only know after the apply. */
export const UNKNOWN = Symbol("unknown");

/** A resource, a data source or a block, by Terraform's own names. */
export type Values = Record<string, any>;
export type Path = (string | number)[];

/** What a provider or its cloud says no with. Any other error is a fault in the stand-in. */
export class Refusal extends Error {}

export function refuse(message: string): never {
  throw new Refusal(message);
}

export const isSet = (value: unknown): boolean => value !== null && value !== undefined;
export const hasValue = (value: unknown): boolean => isSet(value) && value !== UNKNOWN;
export const isCollection = (value: unknown): value is Values => typeof value === "object" && value !== null;
export const same = (left: unknown, right: unknown) => isDeepStrictEqual(left ?? null, right ?? null);

export function isWhollyKnown(value: unknown): boolean {
  return isCollection(value) ? Object.values(value).every(isWhollyKnown) : value !== UNKNOWN;
}

/** The SDK cannot tell these from an argument that is left out. */
export function isZero(value: unknown): boolean {
  return isCollection(value) ? Object.keys(value).length === 0 : !value;
}

export function mapValues(values: Values, change: (value: any, key: string) => unknown): Values {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value, key)]));
}

export function pick(values: Values, names: string[]): Values {
  return Object.fromEntries(names.map((name) => [name, values[name]]));
}

/** The value at a path such as `values.0.basic`. All that lies inside an unknown value is unknown. */
export function valueAt(root: Values, path: string): any {
  return path.split(".").reduce((value: any, step) => (value === UNKNOWN ? UNKNOWN : value?.[step]), root);
}

/** Sets what is still null. */
export function fillIn(values: Values, defaults: Values): void {
  for (const [name, value] of Object.entries(defaults)) if (!isSet(values[name])) values[name] = value;
}
