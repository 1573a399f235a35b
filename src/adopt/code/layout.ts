// Lays expressions out as Prettier does by default. Prettier itself is too large to bundle, and has no synchronous API.

const WIDTH = 80;
const INDENT = "  ";
/** Prettier leaves a long string on the line of a key that is shorter than this. */
const SHORT_KEY = 5;

export interface Entry {
  readonly key: string;
  readonly value: Expression;
  readonly comment?: string;
}

export type Expression =
  | string
  | { readonly entries: readonly Entry[] }
  | { readonly items: readonly Expression[] }
  | { readonly callee: string; readonly args: readonly Expression[] };

/** `before`, the expression and `after`, on as few lines as fit. */
export function laidOut(before: string, value: Expression, after: string, indent: string): string {
  const line = flat(value);
  if (typeof value === "string" || (line !== undefined && fits(indent + before + line + after)))
    return `${indent}${before}${line}${after}`;
  const inner = indent + INDENT;
  const enclose = (open: string, lines: string[], close: string): string =>
    lines.length === 0
      ? indent + before + open + close + after
      : [indent + before + open, ...lines, indent + close + after].join("\n");
  const each = (parts: readonly Expression[]): string[] => parts.map((part) => laidOut("", part, ",", inner));
  if ("entries" in value)
    return enclose(
      "{",
      value.entries.flatMap((entry) => entryLines(entry, inner)),
      "}",
    );
  if ("items" in value) return enclose("[", each(value.items), "]");

  const { callee, args } = value;
  const last = args[args.length - 1];
  const leading = args.slice(0, -1).map(flat);
  const opening = `${before}${callee}(${leading.map((arg) => `${arg}, `).join("")}`;
  const isText = args.length === 1 && typeof last === "string" && last.startsWith("`");
  const isOneLine = leading.every((arg) => arg !== undefined && !arg.includes("\n"));
  const hugs = typeof last === "object" && !("callee" in last) && isOneLine && fits(`${indent}${opening}{`);
  if (isText || hugs) return laidOut(opening, last, `)${after}`, indent);
  return enclose(`${callee}(`, each(args), ")");
}

export function commentLines(comment: string, indent: string): string[] {
  const lines = comment.match(new RegExp(`\\S.{0,${Math.max(WIDTH - indent.length - 4, 20)}}(?= |$)|\\S+`, "g")) ?? [];
  return lines.map((line) => `${indent}// ${line}`);
}

function entryLines({ key, value, comment = "" }: Entry, indent: string): string[] {
  const isLong = typeof value === "string" && /^["']|^\w+\./.test(value) && !fits(`${indent}${key}: ${value},`);
  const line =
    isLong && key.length >= SHORT_KEY
      ? `${indent}${key}:\n${indent}${INDENT}${value},`
      : key === value && /^[a-z]/.test(key) && !["true", "false", "null"].includes(key)
        ? `${indent}${key},`
        : laidOut(`${key}: `, value, ",", indent);
  return [...commentLines(comment, indent), line];
}

/** The expression on one line, or nothing if it must break. */
function flat(value: Expression): string | undefined {
  if (typeof value === "string") return value;
  const joined = (parts: readonly (string | undefined)[], open: string, close: string): string | undefined =>
    parts.some((part) => part === undefined || part.includes("\n")) ? undefined : open + parts.join(", ") + close;
  if ("callee" in value) return joined(value.args.map(flat), `${value.callee}(`, ")");
  if ("items" in value) return isTable(value.items) ? undefined : joined(value.items.map(flat), "[", "]");
  const pairs = value.entries.map(({ key, value: item, comment }) => {
    const line = comment ? undefined : flat(item);
    return line && `${key}: ${line}`;
  });
  return pairs.length === 0 ? "{}" : joined(pairs, "{ ", " }");
}

function isTable(items: readonly Expression[]): boolean {
  const isRow = (item: Expression): boolean => typeof item === "object" && "entries" in item && item.entries.length > 1;
  return items.length > 1 && items.every(isRow);
}

function fits(line: string): boolean {
  return line.length <= WIDTH;
}
