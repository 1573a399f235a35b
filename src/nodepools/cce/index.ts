import { CceTarget } from "../../cluster/cce/machine";
import { MACHINE_RULES } from "../../cluster/cce/rules";
import { adoptInto } from "../../core/adoption";
import { nonEmpty } from "../../core/data";
import { cceNodePool, OLDEST_VERSION } from "../../generated/huaweicloud";
import { PoolPlatform } from "../platform";
import { resolve } from "./resolve";
import { POOL_RULES } from "./rules/pool";
import { autoscalerRuns, SCALING_RULES } from "./rules/scaling";
import { CceSpec } from "./spec";

export const ccePlatform: PoolPlatform<CceTarget, CceSpec> = {
  providerKind: "huaweicloud",
  oldestProvider: OLDEST_VERSION,
  resourceType: "huaweicloud_cce_node_pool",
  attributes: { name: "name" },
  rules: [...POOL_RULES, ...SCALING_RULES, ...MACHINE_RULES],
  stackRules: [autoscalerRuns],
  resolve,
  render(scope, { pool, machine: { cluster }, props, importId }) {
    const made = cceNodePool(scope, "Resource", {
      ...pool,
      provider: cluster.provider,
      dependsOn: nonEmpty(props.dependsOn),
    });
    return [adoptInto(made, importId)];
  },
};
