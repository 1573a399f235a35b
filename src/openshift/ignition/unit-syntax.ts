const LONGEST_LINE = 2047;

export interface UnitSyntax {
  /** The sections that have a setting. */
  readonly sections: ReadonlySet<string>;
  /** Why the operator cannot parse it. It gives a line's number, never its text. */
  readonly fault?: string;
  /** The first line that comes before any section, which systemd passes over. */
  readonly ignoredLine?: number;
}

/** Reads a unit as far as the operator does: sections, comments and settings, but not what a setting means. */
export function readUnit(text: string): UnitSyntax {
  const sections = new Set<string>();
  let section: string | undefined;
  let ignoredLine: number | undefined;
  let continued: "comment" | "setting" | undefined;

  for (const [index, line] of text.split("\n").entries()) {
    const failure = (fault: string): UnitSyntax => ({ sections, fault: `its line ${index + 1} ${fault}` });
    if (Buffer.byteLength(line) > LONGEST_LINE) return failure(`is over ${LONGEST_LINE} bytes; break it with a \\`);
    const content = line.replace(/^\uFEFF/, index === 0 ? "" : "$&").replace(/^[^\S\uFEFF]+/, "");
    const kind = continued ?? (/^[#;]/.test(content) ? "comment" : /^(\[|$)/.test(content) ? undefined : "setting");

    if (!continued && kind === "setting") {
      // Before the first section, the operator takes any bracket for the start of one.
      if (section === undefined && /^[^#;]*\[/.test(content))
        return failure("comes before any section, and has a [; put a header such as [Service] first");
      if (section === undefined) ignoredLine ??= index + 1;
      else if (/^[^\r]*?=/.test(content)) sections.add(section);
      else
        return failure("has no =; if it goes on from the line before, end that with a \\ and no space or CR after it");
    } else if (!kind && content !== "") {
      section = /^\[([^\]]*)\]\s*$/.exec(content)?.[1];
      if (section === undefined) return failure("must be a [Section] alone, closed and with nothing after it");
    }
    const goesOn = kind === "comment" ? /\\ ?$/.test(line) : line.endsWith("\\") && section !== undefined;
    continued = goesOn ? kind : undefined;
  }
  return { sections, ignoredLine };
}

/** A path as systemd writes it in the name of a unit. */
export function escapePath(path: string): string {
  const bytes = Buffer.from(path.split("/").filter(Boolean).join("/")).toString("latin1");
  const hex = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return bytes.replace(/^\.|[^\w:./]/g, hex).replaceAll("/", "-") || "-";
}
