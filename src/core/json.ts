import { Data, isPlainObject } from "./data";

// Finds Terraform's JSON among the lines that a wrapper prints around it.

/** The whole text, or else each object that starts a line, or else one that follows a wrapper's prefix. */
export function jsonObjectsIn(text: string, isWanted: (document: Data) => boolean): Data[] {
  const whole = parse(text);
  if (whole) return [whole];
  const onOneLine = Array.from(text.matchAll(/^[ \t]*(\{".*\})[ \t]*$/gm), ([, line]) => line);
  const indented = text.includes("\n}") ? Array.from(text.matchAll(/^\{[ \t]*\n.*?\n\}/gms), ([object]) => object) : [];
  const parseAll = (candidates: readonly string[]): Data[] => [...new Set(candidates)].map(parse).filter(isPlainObject);
  const found = parseAll([...onOneLine, ...indented]);
  if (found.some(isWanted)) return found;
  return [...parseAll(/\{"format_version".*\}/.exec(text) ?? []), ...found];
}

function parse(text: string): Data | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isPlainObject(value) ? value : undefined;
  } catch {
    // Its message would quote the input.
    return undefined;
  }
}
