import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Lab } from "../../../scripts/labs";

export const PLATFORM = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;

/**
 * Lays out a provider mirror under the registry name that the lab's engine asks for. Each entry is a script that runs
 * the installed provider, as an engine hashes its providers on every command, and the one for aws is over a gigabyte.
 */
export function writeMirror(mirror: string, { registry, providers }: Lab, installed: string): void {
  for (const [name, version] of Object.entries(providers)) {
    const folder = join("hashicorp", name, version, PLATFORM);
    const file = `terraform-provider-${name}_v${version}`;
    const real = join(installed, "plugins/registry.terraform.io", folder, file);
    if (!existsSync(real)) throw new Error(`${file} is not in .lab/; run the suite with: npm run test:live`);
    mkdirSync(join(mirror, registry, folder), { recursive: true });
    const script = `#!/bin/sh\nexec '${real.replaceAll("'", "'\\''")}' "$@"\n`;
    writeFileSync(join(mirror, registry, folder, file), script, { mode: 0o755 });
  }
}
