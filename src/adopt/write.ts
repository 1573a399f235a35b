import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Writes all of the files, or if one is in the way, none. Gives what went wrong. */
export function writeFiles(
  folder: string,
  files: ReadonlyMap<string, string | Buffer>,
  mayOverwrite: boolean,
): string | undefined {
  const targets = Array.from(files, ([name, content]) => ({ path: join(folder, name), content }));
  try {
    const present = targets.filter(({ path }) => lstatSync(path, { throwIfNoEntry: false })).map(({ path }) => path);
    if (present.length > 0 && !mayOverwrite)
      return `${present.join(", ")}: there already; use another folder, or --force`;
    // Removed first, so that a link is replaced and not followed.
    for (const path of present) rmSync(path);
    for (const { path, content } of targets) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, { flag: "wx" });
    }
    return undefined;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    return `${folder}: cannot be written (${code} in ${syscall}); give a folder that can`;
  }
}
