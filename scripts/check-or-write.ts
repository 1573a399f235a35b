import { readFileSync, writeFileSync } from "node:fs";
import { formatted } from "./write-formatted";

/** Writes generated sources, by path. With --check, it fails if that would change a file. */
export async function checkOrWrite(sources: Record<string, string>, task: string): Promise<void> {
  for (const [path, source] of Object.entries(sources)) {
    const text = await formatted(path, source);
    if (!process.argv.includes("--check")) writeFileSync(path, text);
    else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date; run: npm run ${task}`);
  }
}
