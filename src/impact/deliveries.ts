import { Data, isPlainObject } from "../core/data";
import { InputError } from "../core/input";
import { TableCause } from "./causes";
import { ownCause } from "./judge";
import { ClusterObjects, Delivered, Resource } from "./model";
import { isOpaque, isUnknownAsAWhole, unknownValue } from "./opaque";
import { ImpactEffect } from "./report";
import { asText, objectsIn } from "./values";

// How Kubernetes objects are found in the resources that deliver them.

const OF_INTEREST = /(machineconfiguration|operator)\.openshift\.io|toolkit\.fluxcd\.io|ManagedK8sChart|flux2-sync/;
/** Where our chart, and the charts that people use for the same end, take objects. */
const CHART_KEYS = ["objects", "resources", "extraObjects"];

const HOLDING = ["manifest", "object", "yaml_body", "content", "values", "set", "chart", "version"];

/** The objects in a resource's values, or nothing if they cannot be read. */
type Reader = (values: Data) => Data[] | undefined;

const READERS: Readonly<Record<string, Reader>> = {
  kubernetes_manifest: ({ manifest }) => (isPlainObject(manifest) && !isOpaque(manifest.kind) ? [manifest] : undefined),
  // The provider marks yaml_body as sensitive, and gives the same without its secrets.
  kubectl_manifest: ({ yaml_body, yaml_body_parsed }) => parse(yaml_body) ?? parse(yaml_body_parsed),
  local_file: ({ content }) => parse(content),
  github_repository_file: ({ content }) => parse(content),
  helm_release({ values, chart }) {
    const layers = [values ?? []].flat().map(parse);
    if (layers.includes(undefined) || /flux2-sync/.test(String(chart))) return undefined;
    // A later layer's list takes the place of an earlier one.
    const merged = Object.assign({}, ...layers.flat()) as Data;
    const lists = CHART_KEYS.map((key) => merged[key]);
    return lists.some((list) => typeof list === "string" && isOpaque(list)) ? undefined : lists.flatMap(objectsIn);
  },
};

export const DELIVERING_TYPES: readonly string[] = Object.keys(READERS);

export interface Deliveries {
  readonly objects: ClusterObjects;
  /** What changes, but cannot be read. */
  readonly unread: readonly { readonly resource: Resource; readonly causes: TableCause[] }[];
}

export function mayDeliver(resource: Resource): boolean {
  const isHiddenManifest = (): boolean =>
    resource.type.endsWith("_manifest") && resource.action !== "none" && hasUnknownKind(resource);
  return Boolean(resource.mentions?.(OF_INTEREST)) || isHiddenManifest();
}

/** `resources` are those of one cluster that `mayDeliver`. */
export function deliveriesOf(resources: readonly Resource[]): Deliveries {
  const objects = { before: [] as Delivered[], after: [] as Delivered[] };
  const unread: { resource: Resource; causes: TableCause[] }[] = [];
  for (const resource of resources) {
    const { address, stack, action, doubts = [] } = resource;
    const [before, after] = sidesOf(resource);
    const causes = doubts.map(({ attribute, reason }) => ownCause(attribute, ImpactEffect.UNKNOWN, reason));
    if (!before || !after) {
      const reason = "its objects are sensitive, not known before the apply, or not in a form that we read";
      if (touchesObjects(resource)) causes.push(ownCause("(objects)", ImpactEffect.UNKNOWN, reason));
    }
    if (causes.length > 0) unread.push({ resource, causes });
    // What was let go, or is in doubt, counts as it was for the objects around it.
    const stays = action === "forget" || !before || !after;
    const isReplaced = !stays && isRemade(resource);
    objects.before.push(...(before ?? []).map((object) => ({ address, stack, object })));
    objects.after.push(...((stays ? before : after) ?? []).map((object) => ({ address, stack, object, isReplaced })));
  }
  return { objects, unread };
}

function touchesObjects({ action, before, after }: Resource): boolean {
  if (action !== "update") return action !== "none" && action !== "forget";
  return HOLDING.some((name) => asText(before?.[name]) !== asText(after?.[name]));
}

function sidesOf({ type, action, isPlanned, before, after }: Resource): (Data[] | undefined)[] {
  const sides = [before, after].map((values) => (values ? READERS[type](values) : []));
  const undoesDrift =
    isPlanned &&
    action === "update" &&
    type === "kubernetes_manifest" &&
    asText(before?.manifest) === asText(after?.manifest);
  return undoesDrift && isPlainObject(before?.object) && sides[1]
    ? [[asManaged(before.object, after?.object, sides[1][0]) as Data], sides[1]]
    : sides;
}

/** The live object where the plan changes it, and the manifest elsewhere, as the server's additions are no edit. */
function asManaged(live: unknown, planned: unknown, manifest: unknown): unknown {
  if (asText(live) === asText(planned) || isOpaque(typeof manifest === "string" && manifest)) return manifest;
  if (isPlainObject(live) && isPlainObject(planned) && isPlainObject(manifest)) {
    return Object.fromEntries(
      Object.keys(manifest).map((key) => [key, asManaged(live[key], planned[key], manifest[key])]),
    );
  }
  // The live object has no marks, so none of it may stand in for what holds a secret.
  return isOpaque(manifest) ? unknownValue("drifted") : live;
}

function isRemade({ type, action, isPlanned, before, after }: Resource): boolean {
  if (!type.endsWith("_manifest") && type !== "helm_release") return false;
  const isRenamed =
    before && after && type === "helm_release" && ["name", "namespace"].some((key) => before[key] !== after[key]);
  return action === "replace" || (!isPlanned && Boolean(isRenamed));
}

function hasUnknownKind({ after }: Resource): boolean {
  const body = after?.manifest ?? after?.yaml_body;
  return isUnknownAsAWhole(body);
}

function parse(text: unknown): Data[] | undefined {
  if (typeof text !== "string") return undefined;
  const { readYaml } = require("../cluster/yaml/read") as typeof import("../cluster/yaml/read");
  try {
    const documents = Array.from(readYaml(text), ({ value }) => value).filter((value) => value !== null);
    return documents.every(isPlainObject) ? documents : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
