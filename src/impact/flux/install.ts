import { causesOf } from "../causes";
import { causesOfAction, changeOf, isDeleted } from "../judge";
import { ClusterObjects, Resource } from "../model";
import { ImpactChange } from "../report";
import { FLUX_RELEASE } from "../tables/flux";
import { asText } from "../values";
import { isKustomization, prunesWhenDeleted } from "./objects";
import { anyOf, removalOfFlux } from "./pruning";

export function isFluxInstall({ before, after }: Resource): boolean {
  const { name, chart } = before ?? after ?? {};
  return name === "flux2" || /(^|\/)flux2(-[\d.]+\.tgz)?$/.test(String(chart));
}

/** `objects` are those of the release's cluster. */
export function installChange(release: Resource, objects: () => ClusterObjects): ImpactChange | undefined {
  const causes = causesOfAction(release, FLUX_RELEASE, () => causesOf(FLUX_RELEASE, release));
  if (isDeleted(causes) && !keepsCrds(release)) {
    const staying = objects().after.filter(({ object }) => isKustomization(object));
    causes.push(...removalOfFlux(anyOf(staying.map(({ object }) => prunesWhenDeleted(object)))));
  }
  return changeOf(release, FLUX_RELEASE.kind, causes);
}

function keepsCrds({ before }: Resource): boolean {
  return /resource-policy\W+(value\W+)?keep|installCRDs\W+(value\W+)?false/.test(asText([before?.values, before?.set]));
}
