import { yamlIn } from "../../cluster/yaml/embedded";
import { Data, isPlainObject } from "../../core/data";
import { isOpaque } from "../opaque";
import { objectsIn } from "../values";

// Where each type of resource has its Kubernetes objects.

export const OF_INTEREST: RegExp =
  /(machineconfiguration|operator)\.openshift\.io|(config|performance|tuned)\.openshift\.io\/v\d|toolkit\.fluxcd\.io|ManagedK8sChart|flux2-sync/;
export const HELM_SETTERS: readonly string[] = ["set", "set_list", "set_sensitive", "set_wo"];

/** Where our chart, and the charts that people use for the same end, take objects. */
const CHART_KEYS = ["objects", "resources", "templates", "extraObjects", "extraManifests", "extraDeploy"];
// Most charts have a pod's limits and requests under `resources`.
const SETS_OBJECTS = new RegExp(`^(?!resources\\.(limits|requests))(${CHART_KEYS.join("|")})($|[.[])`);

/** The objects in a resource's values, or nothing if they cannot be read. */
type Reader = (values: Data) => Data[] | undefined;

const inFile: Reader = ({ content }) => parse(content);

const READERS: Readonly<Record<string, Reader>> = {
  kubernetes_manifest: ({ manifest }) => (isPlainObject(manifest) ? [manifest] : undefined),
  // The provider marks yaml_body as sensitive, and gives the same without its sensitive_fields.
  kubectl_manifest: ({ yaml_body, yaml_body_parsed }) => parse(yaml_body) ?? parse(yaml_body_parsed),
  local_file: inFile,
  local_sensitive_file: inFile,
  github_repository_file: inFile,
  helm_release(release) {
    const layers = [release.values ?? []].flat().map(parse);
    if (/flux2-sync/.test(String(release.chart)) || setsObjects(release)) return undefined;
    if (layers.includes(undefined)) return undefined;
    // A later layer's list takes the place of an earlier one.
    const merged = Object.assign({}, ...layers.flat()) as Data;
    const found = CHART_KEYS.flatMap((key) => itemsOf(merged[key])).map(inChartItem);
    return found.includes(undefined) ? undefined : found.flatMap(objectsIn);
  },
};

export const DELIVERING_TYPES: readonly string[] = Object.keys(READERS);

export function objectsOf(type: string, values: Data): Data[] | undefined {
  const objects = READERS[type](values)?.flatMap((object) =>
    String(object.kind).endsWith("List") && Array.isArray(object.items) ? objectsIn(object.items) : [object],
  );
  return objects?.some(({ kind }) => isOpaque(kind)) ? undefined : objects;
}

function setsObjects(release: Data): boolean {
  return HELM_SETTERS.flatMap((setter) => release[setter] ?? []).some((entry: unknown) => {
    const name = isPlainObject(entry) ? entry.name : entry;
    return isOpaque(name) || SETS_OBJECTS.test(String(name));
  });
}

/** Charts take a list of objects, or a mapping of them by any name. */
function itemsOf(value: unknown): unknown[] {
  return isPlainObject(value) && value.kind === undefined ? Object.values(value) : [value ?? []].flat();
}

/** A chart renders an item that is text as a template. */
function inChartItem(item: unknown): Data[] | undefined {
  if (typeof item !== "string") return objectsIn(item);
  if (!OF_INTEREST.test(item) && !isOpaque(item)) return [];
  return item.includes("{{") ? undefined : parse(item);
}

function parse(text: unknown): Data[] | undefined {
  const documents = yamlIn(text);
  return documents?.every(isPlainObject) ? documents : undefined;
}
