import { join } from "node:path";
import { cceRuleCatalog } from "../../src/cce/catalog";
import { runCli } from "../../src/cli/run";
import { FLUX_RULES } from "../../src/flux/rules/catalog";
import { poolRuleCatalog } from "../../src/nodepools/catalog";
import { OPENSHIFT_RULES } from "../../src/openshift/rules/catalog";

const input = (name: string) => join(__dirname, "inputs", name);
const COMMANDS = ["check", "impact", "import"];
const CALLS: Record<string, string[]> = {
  "check of a good file": ["check", input("before.yaml")],
  "check of a bad file": ["check", input("bad.yaml")],
  "check of no file": ["check", input("missing.yaml")],
  "impact of a plan": ["impact", input("plan.json")],
  "impact of manifests": ["impact", "--fail-on", "reboot", input("before.yaml"), input("after.yaml")],
  "impact with no input": ["impact"],
  "import of manifests": ["import", input("before.yaml")],
  "import of no file": ["import", input("missing.yaml")],
};

/** What programs name and jsii does not know: rule ids, flags, exit codes and the fields of reports. */
export function recordNames(): string[] {
  const rules = [...poolRuleCatalog(), ...cceRuleCatalog(), ...FLUX_RULES, ...OPENSHIFT_RULES];
  const flags = COMMANDS.flatMap((command) =>
    Array.from(runCli([command, "--help"]).stdout!.matchAll(/^ {2}(--\S+) ?(\S+\|\S+)?/gm), ([, flag, choices = ""]) =>
      choices.split("|").map((choice) => `${command} ${flag} ${choice}`.trim()),
    ).flat(),
  );
  const outcomes = Object.entries(CALLS).flatMap(([call, args]) => {
    const { status, stdout } = runCli([...args, "--format", "json"]);
    return [`${call} exits ${status}`, ...fieldsOf(`${args[0]} report`, stdout ? JSON.parse(stdout) : {})];
  });
  return [...new Set([...rules.map(({ id }) => `rule ${id}`), ...flags, ...outcomes])].sort();
}

function fieldsOf(path: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(`${path}[]`, item));
  if (typeof value === "object" && value !== null) {
    return Object.entries(value).flatMap(([key, item]) => fieldsOf(`${path}.${key}`, item));
  }
  return [`${path}: ${path.endsWith("formatVersion") ? value : typeof value}`];
}
