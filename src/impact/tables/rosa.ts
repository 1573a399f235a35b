import { ImpactEffect } from "../report";
import { NEW_POOL_FIRST, POOL_REMOVAL, Row, Table } from "./table";

const { NONE, IN_PLACE, NEW_NODES_ONLY, SCALE_DOWN, ROLL, REJECTED } = ImpactEffect;
const PROVIDER = "https://github.com/terraform-redhat/terraform-provider-rhcs/blob/v1.7.7/provider";
const POOL = `${PROVIDER}/machinepool/hcp/machine_pool_resource.go`;
const ROLLOUTS = "https://hypershift.pages.dev/reference/nodepool-rollouts/";

export const ROSA_MACHINE_POOL: Table = {
  kind: "ROSA machine pool",
  outputs: "id availability_zone current_version status aws_node_pool.instance_profile",
  computed: `aws_node_pool.disk_size aws_node_pool.ec2_metadata_http_tokens aws_node_pool.image_type
    aws_node_pool.capacity_reservation_preference aws_node_pool.node_drain_grace_period`,
  removal: POOL_REMOVAL,
  rows: [
    {
      arguments: `name cluster subnet_id aws_node_pool.instance_type aws_node_pool.tags aws_node_pool.disk_size
        aws_node_pool.additional_security_group_ids aws_node_pool.ec2_metadata_http_tokens aws_node_pool.image_type
        aws_node_pool.capacity_reservation_id aws_node_pool.capacity_reservation_preference`,
      effect: REJECTED,
      reason: "it is fixed, so the update that the plan shows will fail",
      saferWay: NEW_POOL_FIRST,
      source: POOL,
    },
    {
      arguments: "replicas",
      effect: IN_PLACE,
      reason: "the pool is resized",
      source: POOL,
      cases: [{ when: "lower", effect: SCALE_DOWN, reason: "ROSA drains and removes nodes" }],
    },
    {
      arguments: "autoscaling.max_replicas",
      effect: IN_PLACE,
      reason: "only a bound moves",
      source: POOL,
      cases: [{ when: "lowerLimit", effect: SCALE_DOWN, reason: "the pool may have fewer nodes" }],
    },
    {
      arguments: "autoscaling.enabled autoscaling.min_replicas auto_repair aws_node_pool.node_drain_grace_period",
      effect: IN_PLACE,
      reason: "it is a setting of the pool",
      source: POOL,
    },
    {
      arguments: "labels taints",
      effect: NEW_NODES_ONLY,
      reason: "running nodes keep what they have",
      saferWay: "Make the same edit on the running nodes with kubectl.",
      source: "https://github.com/openshift/hypershift/pull/8650",
    },
    {
      arguments: "version",
      effect: ROLL,
      reason: "ROSA replaces each node, starting ten minutes after the apply",
      source: POOL,
      cases: [
        { when: "hasNoVersion", effect: NONE, reason: "the pool keeps the version that it has" },
        {
          when: "older",
          effect: REJECTED,
          reason: "ROSA does not go back to an older version",
          saferWay: NEW_POOL_FIRST,
        },
      ],
    },
    {
      arguments: "kubelet_configs tuning_configs",
      effect: ROLL,
      reason: "a new config makes new nodes",
      source: ROLLOUTS,
    },
    {
      arguments: "upgrade_acknowledgements_for ignore_deletion_error",
      effect: NONE,
      reason: "only the provider reads it",
      source: POOL,
    },
  ],
};

const fixedIn = (source: string): Row => ({
  arguments: "name cluster",
  effect: REJECTED,
  reason: "it is fixed, so the update that the plan shows will fail",
  saferWay: "Add a second config, and then remove this one.",
  source,
});
const CONFIG_REMOVAL = { reason: "a config is deleted" };

export const ROSA_KUBELET_CONFIG: Table = {
  kind: "ROSA kubelet config",
  outputs: "id",
  computed: "name",
  removal: CONFIG_REMOVAL,
  rows: [
    fixedIn(`${PROVIDER}/kubeletconfig`),
    {
      arguments: "pod_pids_limit",
      effect: ROLL,
      reason: "each pool that has the config gets new nodes",
      source: ROLLOUTS,
    },
  ],
};

export const ROSA_TUNING_CONFIG: Table = {
  kind: "ROSA tuning config",
  outputs: "id",
  removal: CONFIG_REMOVAL,
  rows: [
    fixedIn(`${PROVIDER}/tuningconfigs/resource.go`),
    { arguments: "spec", effect: ROLL, reason: "each pool that has the config may get new nodes", source: ROLLOUTS },
  ],
};
