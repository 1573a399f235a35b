import { Data } from "../../core/data";
import { isAtLeast } from "../../openshift/versions";
import { ImpactEffect } from "../report";
import { Outcome } from "./cause";
import { Contents } from "./contents";
import { SINCE, SOURCES } from "./table";
import { asData, asList, isSame } from "./values";

const DIGEST_ONLY = "digest-only";
const FIXED_SETTINGS = ["prefix", "location", "blocked", "insecure"];

/** What an edit of registries.conf does. A side with no contents has the operator's own file. */
export function registriesOutcome(before: Contents | undefined, after: Contents | undefined, release: string): Outcome {
  const source = SOURCES.drain;
  const drains = (why: string): Outcome => ({
    effect: ImpactEffect.DRAIN,
    reason: `${why}, so nodes drain before CRI-O reloads`,
    source,
    saferWay: "only append search registries, or add mirrors that are pulled by digest only",
  });
  if (!isAtLeast(release, SINCE.safeRegistryEdits)) return { ...drains("no edit counts as safe"), saferWay: undefined };
  const [old, next] = [before, after].map((contents) => (Buffer.isBuffer(contents) ? parsed(contents) : undefined));
  if (Buffer.isBuffer(after) && !next) {
    return { effect: ImpactEffect.REJECTED, reason: "it is not TOML, so the node's update fails", source };
  }
  if (!old || !next) {
    const unseen = before && after ? "its text" : "the operator's own version of it";
    const reason = `CRI-O reloads, and whether nodes drain first depends on ${unseen}, which the input does not show`;
    return { effect: ImpactEffect.UNKNOWN, atWorst: ImpactEffect.DRAIN, reason, source };
  }
  const [danger] = dangersOf(old, next, isAtLeast(release, SINCE.pullFromMirror));
  if (danger) return drains(danger);
  return { effect: ImpactEffect.RELOAD, reason: "the edit is safe, so CRI-O reloads with no drain", source };
}

function parsed(bytes: Buffer): Data | undefined {
  const { parse } = require("smol-toml") as typeof import("smol-toml");
  try {
    return parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** They name no registry, as the file may be a secret. */
function* dangersOf(before: Data, after: Data, readsMirrors: boolean): Iterable<string> {
  const [oldSearch, newSearch] = [before, after].map((file) => asList(file["unqualified-search-registries"]));
  if (oldSearch.some((name, index) => name !== newSearch[index])) yield "a search registry is removed or moved";
  const [old, next] = [before, after].map(
    (file) => new Map(tablesOf(file.registry).map((registry) => [registry.prefix || registry.location, registry])),
  );
  if ([...old.keys()].some((scope) => !next.has(scope))) yield "a registry is removed";
  for (const [scope, registry] of next) {
    const earlier = old.get(scope);
    if (earlier) yield* dangersInRegistry(earlier, registry, readsMirrors);
    else if (!isPulledByDigest(registry, readsMirrors)) yield "a new registry is not pulled by digest only";
  }
}

function* dangersInRegistry(before: Data, after: Data, readsMirrors: boolean): Iterable<string> {
  for (const key of readsMirrors ? FIXED_SETTINGS : [...FIXED_SETTINGS, "mirror-by-digest-only"]) {
    if (!isSame(before[key] || undefined, after[key] || undefined)) yield `a registry's ${key} changes`;
  }
  const [old, next] = [before, after].map(
    ({ mirror }) => new Map(tablesOf(mirror).map((table) => [table.location, table["pull-from-mirror"] || ""])),
  );
  if ([...old.keys()].some((location) => !next.has(location))) yield "a mirror is removed";
  for (const [location, pulls] of next) {
    if (readsMirrors && pulls === DIGEST_ONLY) continue;
    if (!old.has(location) && !after["mirror-by-digest-only"]) yield "a new mirror is not pulled by digest only";
    if (old.has(location) && readsMirrors && old.get(location) !== pulls) yield "a mirror's pull-from-mirror changes";
  }
}

function isPulledByDigest(registry: Data, readsMirrors: boolean): boolean {
  const mirrors = readsMirrors ? tablesOf(registry.mirror) : [];
  if (mirrors.length === 0) return registry["mirror-by-digest-only"] === true;
  return mirrors.every((mirror) => mirror["pull-from-mirror"] === DIGEST_ONLY);
}

function tablesOf(value: unknown): Data[] {
  return asList(value).map(asData);
}
