import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Format, Terraform } from "../terraform";
import { toHcl, toJson } from "./body";
import { Case } from "./edits";

export type Trial = Case & { format: Format };

export interface Verdict {
  outcome: "accepted" | "warned" | "refused";
  messages: string[];
}

/**
 * Judges all trials in one `terraform validate`. An error hides those of the same resource and of what depends on it,
 * so each trial is a resource that nothing refers to, in a file of its own. An error that would hide more, in the rest
 * of the configuration or in a file's syntax, fails the call.
 */
export async function verdictsOn(terraform: Terraform, trials: Trial[]): Promise<Verdict[]> {
  const files = trials.map(({ type, body, format }, index) => {
    const name = `trial_${index}`;
    const [file, text] =
      format === "hcl"
        ? [`${name}.tf`, toHcl(`resource "${type}" "${name}"`, body)]
        : [`${name}.tf.json`, JSON.stringify({ resource: { [type]: { [name]: toJson(body) } } })];
    writeFileSync(join(terraform.folder, file), text);
    return file;
  });
  // `terraform init`, which runs first, is what refuses bad syntax.
  const diagnostics: any[] = JSON.parse((await terraform.run(["validate", "-json"], [0, 1])).stdout).diagnostics;
  expect(diagnostics.filter(({ range }) => !files.includes(range?.filename))).toEqual([]);
  expect(diagnostics.filter(({ summary }) => summary === "the stand-in failed")).toEqual([]);

  return files.map((file) => {
    const own = diagnostics.filter(({ range }) => range.filename === file);
    const isRefused = own.some(({ severity }) => severity === "error");
    return {
      outcome: isRefused ? "refused" : own.length > 0 ? "warned" : "accepted",
      messages: own.map(({ summary, detail }) => `${summary} ${detail}`),
    };
  });
}

/** The trials on which the two sides differ, with what each said. */
export function disagreements(trials: Trial[], real: Verdict[], standIn: Verdict[]): object[] {
  return trials
    .map(({ kind, type, at, format }, index) => ({
      trial: `${kind}: ${type} ${at} (${format})`,
      real: real[index],
      standIn: standIn[index],
    }))
    .filter((both) => both.real.outcome !== both.standIn.outcome);
}

/** How many trials of each kind had each outcome. */
export function tally(trials: Trial[], verdicts: Verdict[]): Record<string, Record<Verdict["outcome"], number>> {
  const counts: ReturnType<typeof tally> = {};
  trials.forEach(({ kind }, index) => {
    for (const row of ["all", kind])
      (counts[row] ??= { accepted: 0, warned: 0, refused: 0 })[verdicts[index].outcome]++;
  });
  return counts;
}
