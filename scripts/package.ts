// Packages what is compiled: `package.ts [--outdir dist] [--code-only] js|cdktn|python|java|dotnet|go ...`.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { asPublished, readManifest, withoutOptionalPeers } from "./packaging/manifest";
import { withStage } from "./packaging/stage";
import { renameStage, twinManifest } from "./packaging/twin";

const { values, positionals: targets } = parseArgs({
  allowPositionals: true,
  options: { outdir: { type: "string", default: "dist" }, "code-only": { type: "boolean", default: false } },
});
const outdir = resolve(values.outdir);
const manifest = asPublished(readManifest());
const languages = Object.keys(manifest.jsii.targets);

const known = ["js", "cdktn", ...languages];
if (targets.length === 0 || targets.some((target) => !known.includes(target))) {
  console.error(`Name one or more of: ${known.join(", ")}`);
  process.exit(2);
}
// What is there gets published, so nothing of an earlier version may stay.
for (const target of targets) rmSync(join(outdir, target), { recursive: true, force: true });

if (targets.includes("js")) withStage(manifest, (stage) => pack(stage, "js"));
if (targets.includes("cdktn")) packTwin();
const wanted = targets.filter((target) => languages.includes(target));
if (wanted.length > 0) generate(wanted);

function pack(stage: string, folder: string): void {
  const destination = join(outdir, folder);
  mkdirSync(destination, { recursive: true });
  execFileSync("npm", ["pack", "--loglevel=warn", "--pack-destination", destination], { cwd: stage, stdio: "inherit" });
}

function packTwin(): void {
  const twin = twinManifest(manifest);
  withStage(twin, (stage) => {
    renameStage(stage, twin);
    pack(stage, "cdktn");
  });
}

function generate(names: string[]): void {
  const forJsii = withoutOptionalPeers(manifest);
  withStage(forJsii, (stage) => {
    for (const peer of Object.keys(forJsii.peerDependencies)) {
      symlinkSync(resolve("node_modules", peer), join(stage, "node_modules", peer), "junction");
    }
    const options = [`--targets=${names.join()}`, `--outdir=${outdir}`, `--code-only=${values["code-only"]}`];
    execFileSync(process.execPath, [require.resolve("jsii-pacmak/bin/jsii-pacmak"), stage, ...options], {
      stdio: "inherit",
    });
  });
}
