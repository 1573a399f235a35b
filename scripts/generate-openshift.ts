// Writes what comes from OpenShift's CRDs and Ignition's schemas. With --check, it fails if that would change a file.
import { readFileSync, writeFileSync } from "node:fs";
import { openshiftSources } from "./openshift";
import { formatted } from "./write-formatted";

async function generate(path: string, source: string): Promise<void> {
  const text = await formatted(path, source);
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text)
    throw new Error(`${path} is out of date; run: npm run generate:openshift`);
}

for (const [path, source] of Object.entries(openshiftSources())) void generate(path, source);
