import { Data, isPlainObject } from "../../core/data";
import { TableCause } from "../causes";
import { ownCause } from "../judge";
import { ClusterObjects, Delivered, Resource } from "../model";
import { holdsSecret, holdsUnknown, isOpaque, surelyDiffer, unknownValue } from "../opaque";
import { ImpactEffect } from "../report";
import { asText, canonical, textAt, valueAt } from "../values";
import { adviceOn, handoversIn } from "./handovers";
import { HELM_SETTERS, objectsOf, OF_INTEREST } from "./readers";

// What becomes of Kubernetes objects when the resources that deliver them change.

const HOLDING = [
  "manifest",
  "object",
  "yaml_body",
  "content",
  "values",
  "chart",
  "version",
  "set_wo_revision",
  ...HELM_SETTERS,
];
/** The providers replace a manifest for another value of any of these. */
const IDENTITY = ["apiVersion", "kind", "metadata.name", "metadata.namespace"];

const MOVES = "the file moves, and whatever applied it from its old place may delete its objects";
/** The arguments whose edit does something to objects that their text does not show. */
const BESIDE_THE_TEXT: Readonly<Record<string, Readonly<Record<string, string>> | undefined>> = {
  github_repository_file: { repository: MOVES, branch: MOVES, file: MOVES },
  local_file: { filename: MOVES },
  local_sensitive_file: { filename: MOVES },
  kubectl_manifest: { override_namespace: "its objects may be deleted, and made in another namespace" },
  helm_release: { postrender: "a program rewrites its objects" },
};

export interface Deliveries {
  readonly objects: ClusterObjects;
  /** What changes, but cannot be read. */
  readonly unread: readonly { readonly resource: Resource; readonly causes: TableCause[] }[];
  /** By address, how to keep an object that goes from one resource to another. */
  readonly advice: ReadonlyMap<string, string>;
}

export function mayDeliver(resource: Resource): boolean {
  return Boolean(resource.mentions?.(OF_INTEREST)) || (resource.action !== "none" && mayHoldAnything(resource));
}

/** `resources` are those of one cluster that `mayDeliver`. */
export function deliveriesOf(resources: readonly Resource[]): Deliveries {
  const objects = { before: [] as Delivered[], after: [] as Delivered[] };
  const unread: { resource: Resource; causes: TableCause[] }[] = [];
  for (const resource of resources) {
    const { address, stack, action, createsFirst } = resource;
    const [before, after] = sidesOf(resource);
    const causes = doubtsOn(resource, Boolean(before && after));
    if (causes.length > 0) unread.push({ resource, causes });
    // What was let go, or is in doubt, counts as it was for the objects around it.
    const stays = action === "forget" || !before || !after;
    const isReplaced = !stays && isRemade(resource, before[0], after[0]);
    const mayGoFirst = !stays && (action === "delete" || (isReplaced && !createsFirst));
    const common = {
      address,
      stack,
      isSensitive: holdsSecret([resource.before?.yaml_body, resource.after?.yaml_body]),
    };
    objects.before.push(...(before ?? []).map((object) => ({ ...common, object, mayGoFirst })));
    objects.after.push(...((stays ? before : after) ?? []).map((object) => ({ ...common, object, isReplaced })));
  }
  const handovers = handoversIn(objects, resources);
  const handedOver = new Set(handovers.map(({ delivered }) => delivered));
  const after = objects.after.map((each) => (handedOver.has(each) ? { ...each, isReplaced: true } : each));
  const advice = new Map(
    handovers.flatMap((handover) =>
      [handover.from, handover.to].map(({ address }) => [address, adviceOn(handover)] as const),
    ),
  );
  return { objects: { before: objects.before, after }, unread, advice };
}

function doubtsOn(resource: Resource, isRead: boolean): TableCause[] {
  const { type, before, after, doubts = [] } = resource;
  const differs = (name: string): boolean =>
    Boolean(before && after) && asText(canonical(before?.[name])) !== asText(canonical(after?.[name]));
  const found = Object.entries(BESIDE_THE_TEXT[type] ?? {}).filter(([name]) => differs(name));
  if (!isRead && touchesObjects(resource))
    found.push(["(objects)", "its objects are sensitive, not known before the apply, or not in a form that we read"]);
  if (isRead && differs("yaml_body") && String(after?.yaml_body_parsed).includes("(sensitive value)"))
    found.push(["sensitive_fields", "the provider masks these fields, so an edit of them cannot be seen"]);
  return [...doubts.map(({ attribute, reason }) => [attribute, reason]), ...found].map(([attribute, reason]) =>
    ownCause(attribute, ImpactEffect.UNKNOWN, reason),
  );
}

function touchesObjects({ action, before, after }: Resource): boolean {
  if (action !== "update") return action !== "none" && action !== "forget";
  return HOLDING.some((name) => asText(before?.[name]) !== asText(after?.[name]));
}

function sidesOf({ type, action, isPlanned, before, after }: Resource): (Data[] | undefined)[] {
  const sides = [before, after].map((values) => (values ? objectsOf(type, values) : []));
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

function isRemade({ type, action, isPlanned, before, after }: Resource, old?: Data, wanted?: Data): boolean {
  if (!type.endsWith("_manifest") && type !== "helm_release") return false;
  if (action !== "update" || isPlanned) return action === "replace";
  if (type === "helm_release") return ["name", "namespace"].some((key) => before?.[key] !== after?.[key]);
  return Boolean(old && wanted) && IDENTITY.some((path) => surelyDiffer(valueAt(old, path), valueAt(wanted, path)));
}

/** Whether a resource that is there to deliver objects has some, on either side, of a kind that cannot be seen. */
function mayHoldAnything(resource: Resource): boolean {
  const { type } = resource;
  if (type.startsWith("local_")) return false;
  const isUnseen = (values: Data | undefined, body: unknown): boolean =>
    values !== undefined && holdsUnknown(body) && objectsOf(type, values) === undefined;
  return [resource.before, resource.after].some((values) => {
    if (type === "helm_release") return /(^|\/)raw$/.test(String(values?.chart)) && isUnseen(values, values?.values);
    if (type === "github_repository_file")
      return /\.ya?ml$/.test(textAt(values, "file") ?? "") && isUnseen(values, values?.content);
    return isUnseen(values, values?.manifest ?? values?.yaml_body);
  });
}
