import { CodeObject, Commented, Kept } from "../../code/nodes";
import { Values } from "../../values";

const EFFECTS: Readonly<Record<string, string>> = {
  NO_SCHEDULE: "NoSchedule",
  PREFER_NO_SCHEDULE: "PreferNoSchedule",
  NO_EXECUTE: "NoExecute",
};

/** What a node group gives the props that all clouds share. */
export function groupProps(group: Values): CodeObject {
  return {
    instanceTypes: group.strings("instance_types"),
    ...size(group.block("scaling_config")),
    spot: group.string("capacity_type") === "SPOT",
    version: isCustom(group) ? undefined : group.string("version"),
    labels: group.map("labels"),
    taints: group.each("taint", (taint) => ({
      key: taint.string("key"),
      value: taint.string("value"),
      effect: EFFECTS[taint.string("effect") ?? ""],
    })),
    disk: group.nonZero("disk_size") && { sizeGiB: group.number("disk_size") },
    tags: group.map("tags"),
    timeouts: group.timeouts(),
  };
}

export function groupOptions(group: Values): CodeObject {
  const access = group.block("remote_access");
  const update = group.block("update_config");
  return {
    subnetIds: group.strings("subnet_ids"),
    nodeRoleArn: new Commented(group.string("node_role_arn"), "A role of the library's own would replace the group."),
    amiType: group.string("ami_type"),
    capacityBlock: group.string("capacity_type") === "CAPACITY_BLOCK",
    remoteAccess: access.string("ec2_ssh_key") && {
      keyPair: access.string("ec2_ssh_key"),
      sourceSecurityGroupIds: access.strings("source_security_group_ids"),
    },
    updateConfig: group.one("update_config", () => ({
      maxUnavailable: update.nonZero("max_unavailable"),
      maxUnavailablePercentage: update.nonZero("max_unavailable_percentage"),
    })),
    forceUpdateVersion: group.boolean("force_update_version"),
    nodeRepair: group.one("node_repair_config", nodeRepair),
    scaleFromZeroTags: new Commented(false, "This would add tags for Cluster Autoscaler, and touch no node."),
  };
}

export function isCustom(group: Values): boolean {
  return group.string("ami_type") === "CUSTOM";
}

/** A range is taken to be an autoscaler's. `initial` keeps a replacement from starting smaller. */
function size(scaling: Values): CodeObject {
  const [min, max, desired] = ["min_size", "max_size", "desired_size"].map((key) => scaling.number(key));
  if (min === max) return { nodeCount: new Kept(min) };
  return { autoscaling: new Kept({ min, max, initial: desired === min ? undefined : desired }) };
}

function nodeRepair(repair: Values): CodeObject {
  return {
    enabled: repair.boolean("enabled"),
    maxParallel: repair.nonZero("max_parallel_nodes_repaired_count"),
    maxParallelPercentage: repair.nonZero("max_parallel_nodes_repaired_percentage"),
    maxUnhealthy: repair.nonZero("max_unhealthy_node_threshold_count"),
    maxUnhealthyPercentage: repair.nonZero("max_unhealthy_node_threshold_percentage"),
    overrides: repair.each("node_repair_config_overrides", (override) => ({
      condition: override.string("node_monitoring_condition"),
      reason: override.string("node_unhealthy_reason"),
      minWait: `${override.number("min_repair_wait_time_mins")}m`,
      action: override.string("repair_action"),
    })),
  };
}
