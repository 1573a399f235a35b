// What `cdktf synth` does for the app in cdktf.json, for machines that have neither the cdktf command nor Terraform.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { StackManifest } from "cdktf";

const OUTDIR = "cdktf.out";

function readJson<T>(path: string): T {
  return JSON.parse(readFileSync(path, "utf8")) as T;
}

const { app } = readJson<{ app: string }>("cdktf.json");
rmSync(join(OUTDIR, "manifest.json"), { force: true });
const env = { ...process.env, CDKTF_OUTDIR: OUTDIR, SYNTH_HCL_OUTPUT: "false" };
const { status } = spawnSync(app, { shell: true, stdio: "inherit", env });
if (status !== 0) process.exit(status ?? 1);

const { stacks } = readJson<{ stacks: Record<string, StackManifest> }>(join(OUTDIR, "manifest.json"));
for (const { synthesizedStackPath, annotations } of Object.values(stacks)) {
  const file = join(OUTDIR, synthesizedStackPath);
  const { resource = {} } = readJson<{ resource?: Record<string, object> }>(file);
  console.log(`Wrote ${file}`);
  for (const [type, byName] of Object.entries(resource)) {
    for (const name of Object.keys(byName)) console.log(`  ${type}.${name}`);
  }
  for (const { message } of annotations) console.warn(`  warning: ${message}`);
}
