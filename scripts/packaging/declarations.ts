import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const RELATIVE_IMPORT = /(?:from |import ?\(?)"(\.[^"]*)"/g;

/** Deletes the .d.ts files that the index does not lead to. No user can import them. */
export function removeUnreachableDeclarations(lib: string): void {
  const reached = new Set([join(lib, "index.d.ts")]);
  for (const file of reached) {
    for (const [, specifier] of readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)) {
      const module = join(dirname(file), specifier);
      reached.add(existsSync(`${module}.d.ts`) ? `${module}.d.ts` : join(module, "index.d.ts"));
    }
  }
  for (const name of readdirSync(lib, { recursive: true, encoding: "utf8" })) {
    if (name.endsWith(".d.ts") && !reached.has(join(lib, name))) rmSync(join(lib, name));
  }
}
