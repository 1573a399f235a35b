import { compact, Data, nonEmpty, sortByText, unlessEmpty } from "../../core/data";
import { expression } from "../../core/expression";
import { isToken } from "../../core/tokens";
import { FluxKustomization, FluxScope } from "../props";
import { FluxSpec, joinedName, Source } from "../spec";
import { capture, hasScheme, secondsOf } from "../values";
import { hasSecret } from "./secret";

const SOURCE_KINDS = { git: "GitRepository", bucket: "Bucket", blob: "Bucket", oci: "OCIRepository" };

export function secretNameOf({ name }: FluxSpec): string {
  return `${name}-auth`;
}

/** The account that Flux applies as, with its rights. Each configuration has its own, so that none depends on another. */
export function accountObjectsOf(spec: FluxSpec): Data[] {
  const { namespace } = spec;
  const name = accountNameOf(spec);
  const isEverywhere = spec.scope === FluxScope.CLUSTER;
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace } },
    {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: isEverywhere ? "ClusterRoleBinding" : "RoleBinding",
      metadata: isEverywhere ? { name: `flux:${namespace}:${name}` } : { name, namespace },
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin" },
      subjects: [{ kind: "ServiceAccount", name, namespace }],
    },
  ];
}

/** The source and the Kustomizations. They are sorted, so that a new order changes nothing. */
export function fluxObjectsOf(spec: FluxSpec): Data[] {
  const { name, namespace, source } = spec;
  return [
    {
      apiVersion: "source.toolkit.fluxcd.io/v1",
      kind: SOURCE_KINDS[source.kind],
      metadata: { name, namespace },
      spec: { ...compact(sourceSpecOf(spec)), ...source.additionalSpec },
    },
    ...sortByText(spec.kustomizations, (kustomization) => kustomization.name).map((kustomization) => ({
      apiVersion: "kustomize.toolkit.fluxcd.io/v1",
      kind: "Kustomization",
      metadata: { name: joinedName(name, kustomization.name), namespace },
      spec: { ...compact(kustomizationSpecOf(kustomization, spec)), ...kustomization.additionalSpec },
    })),
  ];
}

export function sourceSpecOf(spec: FluxSpec): Data {
  const { source } = spec;
  const secretName = source.credentials?.name ?? (hasSecret(source) ? secretNameOf(spec) : undefined);
  return {
    ...locationOf(source),
    interval: inSeconds(source.interval),
    timeout: inSeconds(source.timeout),
    secretRef: secretName && { name: secretName },
    suspend: spec.suspended ?? false,
  };
}

export function kustomizationSpecOf(kustomization: FluxKustomization, spec: FluxSpec): Data {
  const {
    path,
    prune = false,
    force = false,
    wait = true,
    substitute,
    substituteFrom,
    targetNamespace,
  } = kustomization;
  return {
    sourceRef: { kind: SOURCE_KINDS[spec.source.kind], name: spec.name },
    path,
    dependsOn: dependenciesOf(kustomization, spec.name),
    serviceAccountName: accountNameOf(spec),
    targetNamespace,
    prune,
    force,
    wait,
    interval: inSeconds(kustomization.interval),
    retryInterval: inSeconds(kustomization.retryInterval),
    timeout: inSeconds(kustomization.timeout),
    postBuild: compact({ substitute: asStrings(unlessEmpty(substitute)), substituteFrom: nonEmpty(substituteFrom) }),
    suspend: spec.suspended ?? false,
  };
}

function locationOf(source: Source): Data {
  const { kind, url, branch, tag, semver, commit, digest, bucketName, region, prefix } = source;
  const provider = source.credentials?.cloud;
  if (kind === "git" || kind === "oci") return { url, ref: compact({ branch, tag, semver, commit, digest }), provider };
  const insecure = hasScheme(url, "http");
  if (kind === "bucket")
    return {
      provider: provider ?? "generic",
      endpoint: capture(/^https?:\/\/([^/]+)\/?$/, url),
      insecure,
      bucketName,
      region,
      prefix,
    };
  return {
    provider: "azure",
    endpoint: capture(/^(https?:\/\/.+)\/[^/]+$/, url),
    insecure,
    bucketName: capture(/\/([^/]+)$/, url),
  };
}

function dependenciesOf({ dependsOn }: FluxKustomization, configuration: string): unknown {
  if (isToken(dependsOn))
    return expression`[for short in ${dependsOn} : { name = format("%s-%s", ${configuration}, short) }]`;
  return nonEmpty(dependsOn)?.map((short) => ({ name: joinedName(configuration, short) }));
}

/** A map from a variable may hold numbers, which the API server would refuse. */
function asStrings(map: Record<string, string> | undefined): unknown {
  return isToken(map) ? expression`{ for key, value in ${map} : key => tostring(value) }` : map;
}

/** The timeout of a source cannot have the unit h. */
function inSeconds(duration: string | undefined): string {
  return `${secondsOf(duration)}s`;
}

function accountNameOf({ name }: FluxSpec): string {
  return `${name}-applier`;
}
