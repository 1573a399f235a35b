import { TerraformResourceLifecycle } from "cdktf";
import { wrongType } from "./core-rules";
import { compact, nonEmpty } from "./data";
import { Rule } from "./rule";

/** The user's lifecycle, ignoring also what the construct must ignore. */
export function alsoIgnoring(
  lifecycle: TerraformResourceLifecycle | undefined,
  attributes: readonly string[],
): TerraformResourceLifecycle | undefined {
  const own = lifecycle?.ignoreChanges ?? [];
  const ignoreChanges = Array.isArray(own) ? nonEmpty([...new Set([...attributes, ...own])]) : own;
  return compact({ ...lifecycle, ignoreChanges });
}

/** Checks the one prop whose type is a union, which `readProps` lets through. */
export const ignoreChangesType: Rule<{ readonly lifecycle?: TerraformResourceLifecycle }> = {
  ...wrongType,
  *check({ lifecycle }) {
    const value: unknown = lifecycle?.ignoreChanges ?? "all";
    if (value === "all" || (Array.isArray(value) && value.every((item) => typeof item === "string"))) return;
    yield { path: "lifecycle.ignoreChanges", fix: 'give a list of argument names, or "all"' };
  },
};
