import { counted, printableLines } from "../core/printable";
import { Adopted, AdoptionResult } from "./adopt";

/** What the user must know before the plan. The `removed` blocks are not in it. */
export function reportOf({ adopted, left, passedOver, notes, program }: AdoptionResult): string {
  const others = Object.entries(passedOver).map(([kind, count]) => `${count} ${kind}`);
  const lines = [
    ...adopted.flatMap(linesOf),
    ...left.flatMap(({ from, reason }) => [`Not adopted: ${from}`, `  ${reason}`]),
    ...(program?.variables ?? []).map(({ name, description }) => `Set TF_VAR_${name}: ${description}`),
    ...notes,
    `Wrote ${counted(adopted.length, "construct")}${left.length > 0 ? `, and left ${left.length} out` : ""}.${others.length > 0 ? ` Passed over ${others.join(", ")}.` : ""}`,
  ];
  return printableLines(lines);
}

function linesOf({ construct, id, resources, waived, added, notes }: Adopted): string[] {
  const details = [
    ...resources.flatMap(({ from, overrides }) => [
      `from ${from}`,
      ...(overrides.length > 0 ? [`  kept by overrides: ${overrides.join(", ")}`] : []),
    ]),
    ...(waived.length > 0 ? [`It breaks ${waived.join(", ")}, which the code waives.`] : []),
    ...(added.length > 0 ? [`The plan adds ${added.join(", ")}.`] : []),
    ...notes,
  ];
  return [`${construct} ${id}`, ...details.map((line) => `  ${line}`)];
}
