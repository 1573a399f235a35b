import { leavesOf } from "../../../../core/data";
import { holdsSecret } from "../../../../flux/rules/urls";
import { CONTROLLERS_NAMESPACE } from "../../../../flux/spec";
import { isInState } from "../../../adoption";
import { FluxObject } from "./objects";

const NOT_IN_V1 = ["accessFrom", "gitImplementation", "patchesJson6902", "patchesStrategicMerge", "validation"];

/** Why an object must stay as it is, whatever else the input has. */
export function reasonToLeave(object: FluxObject): string | undefined {
  const { name, namespace, spec, version } = object;
  if (!name || !namespace)
    return "it lacks a name or a namespace, and a guess would make a second object; export it with kubectl get -o yaml";
  if (name === CONTROLLERS_NAMESPACE && namespace === CONTROLLERS_NAMESPACE)
    return "flux bootstrap made it, and Flux keeps itself installed through it";
  const removed = NOT_IN_V1.find((field) => field in spec.raw);
  if (removed && version !== "v1")
    return `the library writes Flux's v1 API, which has no spec.${removed}; move the object to v1 first`;
  if (!spec.string("interval")) return "it has no spec.interval, so it is a patch or a part of an object";
  if (hasSecret(object)) return "its spec holds a secret, which Helm would print in plans; move that to a Secret first";
  return otherOwnerOf(object);
}

function hasSecret({ source, spec }: FluxObject): boolean {
  const marked = isInState(source) ? source.secrets : [];
  return (
    holdsSecret(spec.string("url") ?? "") || [...leavesOf(spec.raw)].some(([, leaf]) => marked.includes(leaf as string))
  );
}

/** Another owner would undo our edits, and delete the object when it lets go. */
function otherOwnerOf({ metadata, name }: FluxObject): string | undefined {
  const labels = metadata.map("labels") ?? {};
  const release = metadata.map("annotations")?.["meta.helm.sh/release-name"];
  if ("kustomize.toolkit.fluxcd.io/name" in labels)
    return "Flux applies it from a source; annotate it kustomize.toolkit.fluxcd.io/prune: disabled, take it out of that source, remove its kustomize.toolkit.fluxcd.io labels and export it again";
  if (Object.keys(labels).some((key) => key.startsWith("clusterconfig.azure.com/")))
    return "it belongs to a Flux configuration of Azure's; import that from its state";
  if (release?.startsWith("flux-objects-"))
    return `this library made it already; import the state that has its release, not the object ${name}`;
  if (release) return "it belongs to a Helm release, whose next upgrade or uninstall could delete it";
  return metadata.blocks("ownerReferences").length > 0
    ? "it has an owner in the cluster, which would undo each edit"
    : undefined;
}
