import { writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";

/** Writes a generated file as Prettier would leave it. */
export async function writeFormatted(filepath: string, text: string): Promise<void> {
  writeFileSync(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}
