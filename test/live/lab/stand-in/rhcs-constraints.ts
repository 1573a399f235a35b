import { Constraint } from "./fields";
import { Model } from "./model";

// The validators, defaults and plan modifiers that terraform-provider-rhcs 1.7.7 declares.

const NOT_BLANK: Constraint = { format: "not_blank" };
const KEPT: Constraint = { keeps_state: true };
const [MIN, MAX] = ["autoscaling.min_replicas", "autoscaling.max_replicas"];

export const RHCS_CONSTRAINTS: Model["constraints"] = {
  resources: {
    rhcs_hcp_machine_pool: {
      arguments: {
        id: KEPT,
        name: NOT_BLANK,
        cluster: NOT_BLANK,
        subnet_id: NOT_BLANK,
        availability_zone: KEPT,
        current_version: KEPT,
        ignore_deletion_error: { default: false },
        replicas: { integer: true, conflicts_with: [MIN, MAX] },
        [MIN]: { integer: true, required_with: [MAX] },
        [MAX]: { integer: true, required_with: [MIN] },
        labels: { min_items: 1 },
        taints: { min_items: 1 },
        "taints.*.schedule_type": { one_of: ["NoSchedule", "PreferNoSchedule", "NoExecute"] },
        "aws_node_pool.instance_profile": KEPT,
        "aws_node_pool.additional_security_group_ids": { max_items: 10 },
        "aws_node_pool.ec2_metadata_http_tokens": { ...KEPT, one_of: ["optional", "required"] },
        "aws_node_pool.disk_size": { ...KEPT, integer: true },
        "aws_node_pool.capacity_reservation_preference": {
          ...KEPT,
          one_of: ["none", "open", "capacity-reservations-only"],
        },
        "aws_node_pool.image_type": { ...KEPT, one_of: ["Default", "Windows"] },
        "aws_node_pool.node_drain_grace_period": { ...KEPT, integer: true, between: [0, 10080] },
      },
    },
    rhcs_kubeletconfig: {
      arguments: { cluster: NOT_BLANK, pod_pids_limit: { integer: true, between: [4096, 3694303], warn_above: 16384 } },
    },
    rhcs_tuning_config: { arguments: { id: KEPT, cluster: NOT_BLANK } },
  },
  data_sources: { rhcs_hcp_machine_pool: { arguments: { cluster: NOT_BLANK } } },
};
