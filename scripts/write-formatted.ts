import { writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";

/** A generated file as Prettier would leave it. */
export async function formatted(filepath: string, text: string): Promise<string> {
  return format(text, { ...(await resolveConfig(filepath)), filepath });
}

export async function writeFormatted(filepath: string, text: string): Promise<void> {
  writeFileSync(filepath, await formatted(filepath, text));
}
