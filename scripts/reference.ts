import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

/** A path in the folder of upstream files, which are other people's work and so are read where they are. */
export function referencePath(...parts: string[]): string {
  const folder = resolve(process.env.MANAGED_K8S_REFERENCE ?? join(__dirname, "../../shared/reference"));
  const path = join(folder, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing; see "Upstream files" in docs/contributing.md`);
  return path;
}
