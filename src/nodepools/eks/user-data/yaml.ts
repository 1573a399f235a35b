import { isPlainObject } from "../../../core/data";

const WORD = /^[A-Za-z\d][\w./%-]{0,200}$/;
// More than all that YAML 1.1 would take for a boolean, a null, a number or a date.
const MAY_NOT_BE_TEXT = /^(y|n|yes|no|on|off|true|false|null|[\d_.e-]+|0[bx].*)$/i;

/** Data as YAML 1.1, which nodeadm reads, and in which more words and numbers need quotes. */
export function toYaml(data: unknown): string {
  // The library takes a tenth of a small app's synth to load, and most settings have nothing to quote.
  const simple = simpleBlock(data, "");
  if (simple !== undefined) return simple;
  const { stringify } = require("yaml") as typeof import("yaml");
  return stringify(data, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false });
}

/** The library's very bytes for maps and lists of bare scalars, and nothing for any other value. */
function simpleBlock(value: unknown, indent: string): string | undefined {
  const lines = Array.isArray(value)
    ? value.map((item) => (isBare(item) ? `${indent}- ${item}\n` : undefined))
    : Object.entries(isPlainObject(value) ? value : {}).map(([key, item]) => simpleEntry(key, item, indent));
  return lines.length > 0 && !lines.includes(undefined) ? lines.join("") : undefined;
}

function simpleEntry(key: string, value: unknown, indent: string): string | undefined {
  if (!isBare(key)) return undefined;
  if (isBare(value)) return `${indent}${key}: ${value}\n`;
  const block = simpleBlock(value, `${indent}  `);
  return block && `${indent}${key}:\n${block}`;
}

function isBare(value: unknown): value is string | number | boolean {
  if (typeof value === "string") return WORD.test(value) && !MAY_NOT_BE_TEXT.test(value);
  return typeof value === "boolean" || (Number.isSafeInteger(value) && !Object.is(value, -0));
}
