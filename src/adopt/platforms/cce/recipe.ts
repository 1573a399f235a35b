import { Comparison } from "../../adoption";
import { CodeObject, Secret } from "../../code/nodes";
import { Values } from "../../values";

/** Makes the variable for one of a resource's values. `form` says how to give it. */
export type Hide = (path: string, form?: string) => Secret;

/** How one type of resource becomes a construct. */
export interface CceRecipe {
  readonly construct: string;
  /** The attribute to call it by, if not its name. */
  readonly nameIn?: string;
  /** All but `cluster`, `timeouts` and `lifecycle`. */
  props(values: Values, hide: Hide): CodeObject;
  /** Nothing for a type that cannot be imported. */
  adoptProps?(values: Values): CodeObject;
  readonly compare: Comparison;
  /** What must be ignored even in the old state. */
  ignoreChanges?(values: Values): readonly string[];
  /** What the provider does not read back, and then sets in place. */
  readonly setInPlace?: readonly string[];
  readonly notes?: readonly string[];
}

export const byId = (values: Values): CodeObject => ({ adoptId: values.string("id") });
