import { dirname, relative } from "node:path";
import { MANIFEST_NAME, objectsInText, readObjectFiles } from "../../cluster/objects/files";
import { Data, groupBy } from "../../core/data";
import { filesBelow } from "../../core/input";
import { ClusterObjects, Delivered } from "../model";
import { valueAt } from "../values";
import { about, Source, UnusableInput } from "./source";

const OF_INTEREST = /^((machineconfiguration|operator)\.openshift\.io|(kustomize|source)\.toolkit\.fluxcd\.io)\//;

interface Found extends Delivered {
  readonly folder: string;
}

/** A repository may have a folder for each cluster. That shows when one name is used twice, and each folder then stands alone. */
export function compareManifests(before: Source, after: Source): ClusterObjects[] {
  const sides = [before, after].map(manifestsOf);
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

function manifestsOf({ name, text }: Source): Found[] {
  const found =
    text === undefined
      ? inFolder(name)
      : about(name, () => objectsInText(text, name)).map((each) => ({ object: each?.object, folder: "." }));
  if (text !== undefined && !found.some(({ object }) => object?.kind)) {
    throw new UnusableInput(name, "it is neither a synth's output nor manifests");
  }
  return found.flatMap(({ object, folder }) =>
    object && OF_INTEREST.test(String(object.apiVersion)) ? { address: addressOf(object), object, folder } : [],
  );
}

function inFolder(name: string): { object?: Data; folder: string }[] {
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
