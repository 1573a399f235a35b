import { dirname, relative } from "node:path";
import { MANIFEST_NAME, objectsInText, readObjectFiles } from "../../cluster/objects/files";
import { Data, groupBy } from "../../core/data";
import { filesBelow } from "../../core/input";
import { ClusterObjects } from "../model";
import { operatorOf } from "../tables/node-settings";
import { valueAt } from "../values";
import { about, Source, UnusableInput } from "./source";

const OF_INTEREST = /^((machineconfiguration|operator)\.openshift\.io|(kustomize|source)\.toolkit\.fluxcd\.io)\//;

interface InFolder {
  readonly object: Data;
  readonly folder: string;
}

/** A repository may have a folder for each cluster. That shows when one name is used twice, and each folder then stands alone. */
export function compareManifests(before: Source, after: Source): ClusterObjects[] {
  const found = [before, after].map(objectsOf);
  // A synth that failed leaves an empty folder, which must not pass for no change.
  if (found.flat().length === 0)
    throw new UnusableInput(after.name, `neither it nor ${before.name} has a synth's output or a manifest`);
  const sides = found.map((all) =>
    all
      .filter(({ object }) => OF_INTEREST.test(String(object.apiVersion)) || operatorOf(object))
      .map((each) => ({ ...each, address: addressOf(each.object) })),
  );
  const hasRepeats = sides.some((all) => new Set(all.map(({ address }) => address)).size < all.length);
  const [old, wanted] = sides.map((all) =>
    groupBy(
      all.map(({ folder, ...found }) => ({ ...found, stack: hasRepeats ? folder : undefined })),
      ({ stack }) => stack,
    ),
  );
  return [...new Set([...old.keys(), ...wanted.keys()])].map((key) => ({
    before: old.get(key) ?? [],
    after: wanted.get(key) ?? [],
  }));
}

function objectsOf({ name, text }: Source): InFolder[] {
  if (text === undefined) return inFolder(name).filter(({ object }) => object.kind);
  const found = about(name, () => objectsInText(text, name)).flatMap((each) =>
    each?.object.kind ? { object: each.object, folder: "." } : [],
  );
  if (found.length === 0) throw new UnusableInput(name, "it is neither a synth's output nor manifests");
  return found;
}

function inFolder(name: string): InFolder[] {
  // The first manifest of a repository is compared with an empty folder.
  if (about(name, () => filesBelow(name, MANIFEST_NAME)).length === 0) return [];
  const { objects, unreadable } = readObjectFiles([name], /openshift\.io|fluxcd\.io/);
  // What cannot be read would look as if it had been deleted.
  for (const { file, message, line } of unreadable) throw new UnusableInput(file, `cannot be read: ${message}`, line);
  return objects.map(({ object, file }) => ({ object, folder: relative(name, dirname(file)) || "." }));
}

function addressOf(object: Data): string {
  const parts = [object.kind, valueAt(object, "metadata.namespace"), valueAt(object, "metadata.name")];
  const isNamespaced = String(object.apiVersion).includes("fluxcd.io");
  return parts.filter((part, position) => part !== undefined && (isNamespaced || position !== 1)).join("/");
}
