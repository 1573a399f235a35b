import { printable } from "../../core/printable";
import type { Assessment } from "../assess";
import { ImpactCause, ImpactChange } from "../report";
import { asSentence, diffLinesOf, groupsOf, nodesOf, placeOf, remarksOf, summaryOf } from "./wording";

// GitHub refuses a comment of more than 65,536 characters.
const MOST_CHARACTERS = { table: 20_000, details: 40_000 };

/** Users' text is only ever in code, or escaped, so that it can make no link, mention, tag or cell. */
export function asMarkdown(assessment: Assessment): string {
  const { changes, effect } = assessment;
  const head = `### Change impact: ${effect}\n\n${summaryOf(assessment)}\n`;
  if (changes.length === 0) return head;
  const rows = within(MOST_CHARACTERS.table, changes, row);
  const sections = within(MOST_CHARACTERS.details, changes, details);
  const isCut = Math.min(rows.length, sections.length) < changes.length;
  const rest = isCut ? ["The mildest changes are left out, to fit in a comment. The JSON format has them all.\n"] : [];
  return [
    head,
    `| Effect | What | Address | Nodes |\n| --- | --- | --- | --- |\n${rows.join("")}`,
    ...sections,
    ...rest,
  ].join("\n");
}

function within(limit: number, changes: readonly ImpactChange[], write: (change: ImpactChange) => string): string[] {
  const written: string[] = [];
  let length = 0;
  for (const change of changes) {
    const text = write(change);
    if ((length += text.length) > limit) break;
    written.push(text);
  }
  return written;
}

function row(change: ImpactChange): string {
  // A table ends a cell at | even inside code. A backslash before one would undo the escape, so it is spelt out.
  const cell = (text: string): string => code(text.replace(/\\(?=\\*\|)/g, "\\u005c")).replaceAll("|", "\\|");
  const what = change.name === undefined ? prose(change.kind) : `${prose(change.kind)} ${cell(change.name)}`;
  return `| **${change.effect}** | ${what} | ${cell(placeOf(change))} | ${nodesOf(change)} |\n`;
}

function details(change: ImpactChange): string {
  const { groups, more } = groupsOf(change);
  const causes = groups.flat().map((cause) => {
    const effect = cause.effect === change.effect ? "" : `${cause.effect}: `;
    return `- ${editOf(cause)} (${effect}${prose(cause.reason)})\n${fenced(diffLinesOf(cause))}`;
  });
  const remarks = [
    ...remarksOf(change).map(prose),
    ...(change.saferWay ? [`**Safer:** ${prose(asSentence(change.saferWay))}`] : []),
  ];
  return [
    `#### ${change.effect} ${code(placeOf(change))}\n`,
    [...causes, ...(more ? [`- ${more}\n`] : [])].join(""),
    ...remarks.map((remark) => `${remark}\n`),
  ].join("\n");
}

function editOf({ attribute, before, after }: ImpactCause): string {
  if (before === undefined && after === undefined) return code(attribute);
  const [from, to] = [before, after].map((value) => (value === undefined ? "not set" : code(value)));
  return `${code(attribute)}: ${from} → ${to}`;
}

function fenceFor(text: string, shortest: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = /^[` ]|[` ]$|^$/.test(text) ? " " : "";
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}

function fenced(lines: readonly string[]): string {
  if (lines.length === 0) return "";
  const fence = fenceFor(lines.join("\n"), 3);
  const body = lines.map((line) => line.split("\t").map(printable).join("\t"));
  return `\n${[`${fence}diff`, ...body, fence].map((line) => `  ${line}\n`).join("")}\n`;
}

/** Our own sentences, which may name users' things. Any word that is more than plain goes in code. */
function prose(text: string): string {
  return printable(text)
    .split(/(`[^`]+`)/)
    .map((part, position) => (position % 2 === 1 ? part : part.replace(/\S+/g, plainOrCode)))
    .join("");
}

function plainOrCode(word: string): string {
  const [, start, core, end] = /^([("]*)(.*?)([)".,;:]*)$/s.exec(word) ?? [];
  const isPlain = /^([\p{L}\p{N}]+(['-][\p{L}\p{N}]+)*%?|\d+(\.\d+)+)?$/u.test(core);
  return isPlain ? word : `${start}${code(core)}${end}`;
}
