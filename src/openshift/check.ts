import { dirname } from "node:path";
import { UnreadableFile } from "../cluster/objects/files";
import { groupBy } from "../core/data";
import { describe } from "../core/describe";
import { Problem, Severity, severityOf } from "../core/rule";
import { GENERATED_ANNOTATION } from "./kinds";
import { ManifestInFile, readManifestFiles } from "./manifest-files";
import { review } from "./review";
import { reviewTogether } from "./together";
import { Member } from "./together/pools";
import { uniqueName } from "./together/selection-rules";

export interface CheckFinding {
  readonly file: string;
  readonly line: number;
  readonly kind: string;
  readonly name?: string;
  readonly path: string;
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
}

export interface CheckResult {
  readonly findings: CheckFinding[];
  readonly unreadable: UnreadableFile[];
  readonly fileCount: number;
  readonly manifestCount: number;
  readonly otherKinds: ReadonlyMap<string, number>;
}

interface Reviewed extends Member {
  readonly source: ManifestInFile;
  readonly problems: Problem[];
}

/** Runs the constructs' rules on files and folders, with no app. */
export function checkFiles(paths: readonly string[], release: string, waived: readonly string[]): CheckResult {
  const { manifests, ...rest } = readManifestFiles(paths, false);
  const members = manifests.map((source): Reviewed => {
    const reviewed = review(source.object, source.kind, { release, isApplied: false, isTyped: () => false });
    return { ...reviewed, source, title: `${JSON.stringify(source.name ?? "")} (${source.file}:${source.lineOf("")})` };
  });
  const together = acrossFiles(members);
  const findings = members.flatMap((member) => {
    const { file, kind, name, lineOf } = member.source;
    // In an export of a whole cluster, advice on the operator's own configs is of no use.
    const isOperators = kind === "MachineConfig" && GENERATED_ANNOTATION in (member.subject.metadata.annotations ?? {});
    return [...member.problems, ...(together.get(member) ?? [])]
      .filter((problem) => !waived.includes(problem.rule.id) && !(isOperators && severityOf(problem) === "warning"))
      .map((problem): CheckFinding => {
        const { path } = problem.finding;
        return {
          file,
          line: lineOf(path),
          kind,
          name,
          path,
          rule: problem.rule.id,
          severity: severityOf(problem),
          message: describe(problem),
        };
      })
      .sort((a, b) => a.line - b.line);
  });
  return { ...rest, findings, manifestCount: manifests.length };
}

/** A repository may have a folder for each cluster, so what is wrong only with files of several folders is a warning. */
function acrossFiles(members: readonly Reviewed[]): Map<Reviewed, Problem[]> {
  const all = reviewTogether(members);
  const isError = (problem: Problem): boolean => severityOf(problem) === "error" && problem.rule.id !== uniqueName.id;
  const folders = groupBy(members, ({ source }) => dirname(source.file));
  const result = new Map<Reviewed, Problem[]>();
  for (const group of folders.values()) {
    const local = folders.size === 1 ? all : reviewTogether(group);
    for (const member of group) {
      const errors = (local.get(member) ?? []).filter(isError);
      const advice = (all.get(member) ?? [])
        .filter(
          ({ rule, finding }) => !errors.some((error) => error.rule === rule && error.finding.path === finding.path),
        )
        .map(({ rule, finding }): Problem => ({ rule, finding: { ...finding, severity: "warning" } }));
      result.set(member, [...errors, ...advice]);
    }
  }
  return result;
}
