import { groupBy } from "../core/data";
import { deliveriesOf, mayDeliver } from "./deliveries";
import { DELIVERING_TYPES } from "./deliveries/readers";
import { withoutSensitiveValues } from "./deliveries/sensitive";
import { azureChanges } from "./flux/azure";
import { installChange, isFluxInstall } from "./flux/install";
import { fluxObjectChanges } from "./flux/objects";
import { changeOf, ownCause } from "./judge";
import { ClusterObjects, Resource } from "./model";
import { poolChanges } from "./pools";
import { ImpactChange, ImpactEffect } from "./report";

/** What holds pools or Flux, and has no table. */
const UNCOVERED = ["rhcs_machine_pool", "flux_bootstrap_git", "module"];

export function resourceChanges(resources: readonly Resource[], release: string): ImpactChange[] {
  const byType = groupBy(resources, ({ type }) => type);
  const ofType = (...types: string[]): Resource[] => types.flatMap((type) => byType.get(type) ?? []);
  const clusters = groupBy(ofType(...DELIVERING_TYPES), ({ stack, provider }) => `${stack} ${provider}`);
  return [
    ...poolChanges(ofType),
    ...azureChanges(
      ofType("azurerm_kubernetes_flux_configuration", "azurerm_arc_kubernetes_flux_configuration"),
      ofType("azurerm_kubernetes_cluster_extension", "azurerm_arc_kubernetes_cluster_extension"),
    ),
    ...[...clusters.values()].flatMap((delivering) => deliveredChanges(delivering, release)),
    ...ofType(...UNCOVERED)
      .filter(({ action }) => action !== "none" && action !== "create" && action !== "forget")
      .map((resource) =>
        changeOf(resource, resource.type, [
          ownCause(`(${resource.action})`, ImpactEffect.UNKNOWN, uncoveredReason(resource)),
        ]),
      ),
  ].filter((change) => change !== undefined);
}

function uncoveredReason({ type }: Resource): string {
  return type === "module"
    ? "two synths do not show what a module holds; give a plan"
    : "we have no entry for this type";
}

function deliveredChanges(resources: readonly Resource[], release: string): (ImpactChange | undefined)[] {
  const changed = resources.filter(({ action }) => action !== "none");
  const installs = changed.filter((resource) => resource.type === "helm_release" && isFluxInstall(resource));
  if (installs.length === 0 && !changed.some(mayDeliver)) return [];
  const { objects, unread, advice } = deliveriesOf(
    resources.filter((resource) => !installs.includes(resource) && mayDeliver(resource)),
  );
  const inDoubt = new Set(unread.map(({ resource }) => resource.address));
  const judged = objectChanges(objects, release)
    .filter(({ address }) => !inDoubt.has(address))
    .map((change) =>
      change.effect === ImpactEffect.NONE
        ? change
        : { ...change, saferWay: advice.get(change.address) ?? change.saferWay },
    );
  return [
    ...withoutSensitiveValues(judged, objects),
    ...unread.map(({ resource, causes }) => changeOf(resource, resource.type, causes)),
    ...installs.map((install) => installChange(install, () => objects)),
  ];
}

export function objectChanges(objects: ClusterObjects, release: string): ImpactChange[] {
  const hasOpenShift = [...objects.before, ...objects.after].some(({ object }) =>
    /\.openshift\.io\//.test(String(object.apiVersion)),
  );
  if (!hasOpenShift) return fluxObjectChanges(objects);
  // Loaded only now, as its rules and schemas take longer to load than most plans take to judge.
  const { machineConfigChanges } = require("./openshift") as typeof import("./openshift");
  const { nodeSettingChanges } = require("./openshift/node-settings") as typeof import("./openshift/node-settings");
  return [...fluxObjectChanges(objects), ...machineConfigChanges(objects, release), ...nodeSettingChanges(objects)];
}
