import { groupBy } from "../../core/data";
import { ClusterObjects } from "../model";
import { ImpactChange, ImpactEffect } from "../report";
import { Cause } from "./cause";
import { changeOf } from "./change";
import { recordErrors } from "./errors";
import { fieldCauses } from "./fields";
import { Judge } from "./judge";
import { layOut, PoolLayout } from "./layout";
import { Ledger } from "./ledger";
import { isChanged, manifestsOf, Pair, pairsOf, Sides } from "./pairs";
import { Policies, policyErrors } from "./policies";
import { recordPoolChange } from "./pool-causes";
import { Rollout } from "./rollout";

const TWIN: Cause = {
  attribute: "metadata.name",
  effect: ImpactEffect.UNKNOWN,
  atWorst: ImpactEffect.REBOOT,
  reason: "several objects have this kind and name, so what the cluster gets cannot be told",
  saferWay: "give the manifests of one cluster, with any patches applied",
};

/** What the Machine Config Operator of one cluster does about each of its objects that changes. */
export function machineConfigChanges(objects: ClusterObjects, release: string): ImpactChange[] {
  const pairs = pairsOf(objects);
  const changed = pairs.filter(isChanged);
  if (changed.length === 0) return [];

  const manifests = manifestsOf(pairs, release);
  const pools = layOut(manifests, release);
  const ledger = new Ledger();
  const rollout = new Rollout(pools, release, new Judge(release, policiesOf(pairs, release)), ledger);
  rollout.record();
  recordErrors(manifests, pools, ledger);
  const worker = pools.find(({ name }) => name === "worker") as PoolLayout;
  for (const pool of pools) if (pool.pair && isChanged(pool.pair)) recordPoolChange(pool, worker, rollout, ledger);

  const byPair = groupBy([...manifests.before, ...manifests.after], ({ pair }) => pair);
  return changed.map((pair) => {
    const causes = [
      ...fieldCauses(pair, byPair.get(pair) ?? []),
      ...newPolicyErrors(pair),
      ...(pair.hasTwin ? [TWIN] : []),
    ];
    for (const cause of causes) ledger.add(pair, cause);
    return changeOf(pair, ledger.of(pair));
  });
}

/** The operator reads only the MachineConfiguration named cluster. */
function policiesOf(pairs: readonly Pair[], release: string): Sides<Policies> {
  const pair = pairs.find(({ kind, name }) => kind === "MachineConfiguration" && name === "cluster");
  const after = new Policies(release, pair?.after);
  return { before: pair?.isEdited ? new Policies(release, pair.before) : after, after };
}

function newPolicyErrors({ kind, before, after }: Pair): Cause[] {
  if (kind !== "MachineConfiguration") return [];
  const earlier = new Set(policyErrors(before).map(({ attribute, reason }) => attribute + reason));
  return policyErrors(after).filter(({ attribute, reason }) => !earlier.has(attribute + reason));
}
