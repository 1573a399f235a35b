import { SOURCE } from "../cluster/cce/rules/shared";
import { eachSetBut } from "../core/checks";
import { checkTimeouts } from "../core/durations";
import { Rule } from "../core/rule";
import { ResourceTimeouts } from "../core/timeouts";
import { CceConstructProps } from "./props";

export type Operation = keyof ResourceTimeouts;

export function timeoutsFor(operations: readonly Operation[]): Rule<CceConstructProps> {
  return {
    id: "CCE-036",
    severity: "error",
    summary: "Each timeout is a duration above zero, for an operation that the resource has one for.",
    fix: 'use a duration above zero, such as "45m"',
    source: SOURCE.manual,
    check: ({ timeouts }) => [
      ...checkTimeouts(timeouts),
      ...eachSetBut("timeouts.", timeouts, operations, `this resource has only: ${operations.join(", ")}; remove it`),
    ],
  };
}
