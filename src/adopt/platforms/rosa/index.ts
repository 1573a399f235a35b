import { DEFAULT_POOL } from "../../../nodepools/rosa/names";
import { Adopter, Adoption, StateResource } from "../../adoption";
import { ClusterReference, CodeObject, Commented, Kept, Provider } from "../../code/nodes";
import { Values } from "../../values";

const POOL = "rhcs_hcp_machine_pool";

export const adoptRosa: Adopter = ({ resources, keepsState }) =>
  resources.filter(({ type }) => type === POOL).map((source) => adoptPool(source, keepsState));

function adoptPool(source: StateResource, keepsState: boolean): Adoption {
  const pool = new Values(source.values);
  const aws = pool.block("aws_node_pool");
  const [id = "", name = ""] = [pool.string("cluster"), pool.string("name")];
  // After an import, the provider refuses a version that the pool has already passed.
  const version = pool.string("version") && ((!keepsState && pool.string("current_version")) || pool.string("version"));
  const props: CodeObject = {
    cluster: new ClusterReference("rosa", id, "rosa", { id, provider: new Provider("rhcs") }),
    name: new Kept(name),
    // Without it, the name of a default pool is refused.
    adopt: DEFAULT_POOL.test(name) ? new Kept(true) : undefined,
    instanceTypes: new Kept([aws.string("instance_type")]),
    ...size(pool),
    version,
    labels: pool.map("labels"),
    taints: pool.each("taints", (taint) => ({
      key: taint.string("key"),
      value: taint.string("value"),
      effect: taint.string("schedule_type"),
    })),
    disk: aws.nonZero("disk_size") && { sizeGiB: aws.number("disk_size") },
    tags: aws.map("tags"),
    rosa: options(pool, aws),
  };
  const defaults = { "aws_node_pool.disk_size": 300, "aws_node_pool.image_type": "Default" };
  const sets = ["aws_node_pool.additional_security_group_ids"];
  const compare = {
    defaults,
    sets,
    ignored: ["status", "availability_zone", "current_version", "aws_node_pool.instance_profile"],
    computed: ["aws_node_pool.ec2_metadata_http_tokens"],
  };
  const unread = ["version", "upgrade_acknowledgements_for"].filter((key) => pool.raw[key]);
  return {
    construct: "ManagedNodePool",
    hint: name,
    props,
    adoptProps: { adopt: true },
    claims: [{ source, type: POOL, values: { ...source.values, version }, compare }],
    notes: keepsState
      ? []
      : [
          `The provider cannot read ${[...unread, "ignore_deletion_error"].join(", ")} or an empty tuning_configs back, so the first plan may set those in place.`,
        ],
  };
}

function size(pool: Values): CodeObject {
  const scaling = pool.block("autoscaling");
  return scaling.boolean("enabled")
    ? { autoscaling: { min: scaling.number("min_replicas") ?? 0, max: scaling.number("max_replicas") } }
    : { nodeCount: new Kept(pool.number("replicas") ?? 0) };
}

function options(pool: Values, aws: Values): CodeObject {
  const httpTokens = aws.string("ec2_metadata_http_tokens");
  const grace = aws.nonZero("node_drain_grace_period");
  return {
    subnetIds: [pool.string("subnet_id")],
    exactName: new Commented(new Kept(true), "A name with a suffix would be another machine pool."),
    requireImdsv2:
      httpTokens === "optional"
        ? new Commented(new Kept(false), "ROSA cannot require IMDSv2 of a running pool.")
        : undefined,
    autoRepair: pool.boolean("auto_repair"),
    securityGroupIds: aws.strings("additional_security_group_ids"),
    imageType: aws.string("image_type"),
    capacityReservationId: aws.string("capacity_reservation_id"),
    capacityReservationPreference: aws.string("capacity_reservation_preference"),
    nodeDrainGracePeriod: grace && `${grace}m`,
    upgradeAcknowledgementsFor: pool.string("upgrade_acknowledgements_for"),
    kubeletConfigName: pool.string("kubelet_configs"),
    tuningConfigNames: pool.strings("tuning_configs"),
    ignoreDeletionError: pool.boolean("ignore_deletion_error"),
  };
}
