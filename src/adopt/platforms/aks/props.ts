import { SPOT_KEY, SPOT_TAINT } from "../../../nodepools/aks/resolve";
import { Code, CodeObject, Commented, Kept } from "../../code/nodes";
import { Values } from "../../values";
import { kubeletOf, linuxOptionsOf, sysctlsOf } from "./tuning";

/** The props of a pool, apart from its cluster and its name. */
export function poolProps(pool: Values): CodeObject {
  const spot = pool.string("priority") === "Spot";
  const isAutoscaled = pool.boolean("auto_scaling_enabled") ?? pool.boolean("enable_auto_scaling");
  const sizeGiB = pool.nonZero("os_disk_size_gb");
  const size = pool.string("vm_size");
  return {
    instanceTypes: size && [size],
    nodeCount: isAutoscaled ? undefined : pool.number("node_count"),
    autoscaling: isAutoscaled ? { min: pool.number("min_count") ?? 0, max: pool.number("max_count") } : undefined,
    spot,
    labels: Object.fromEntries(
      Object.entries(pool.map("node_labels") ?? {}).filter(([key]) => !spot || key !== SPOT_KEY),
    ),
    taints: taintsOf(pool.strings("node_taints") ?? [], spot),
    disk: sizeGiB && { sizeGiB },
    kubelet: kubeletOf(pool),
    sysctls: sysctlsOf(pool),
    tags: pool.map("tags"),
    timeouts: pool.timeouts(),
    aks: optionsOf(pool, spot),
    lifecycle: spot ? undefined : withoutOurUpgradeSettings(pool),
  };
}

function optionsOf(pool: Values, spot: boolean): CodeObject {
  const network = pool.block("node_network_profile");
  const runtime = pool.string("workload_runtime");
  return {
    mode: pool.string("mode"),
    osType: pool.string("os_type"),
    osSku: pool.string("os_sku"),
    osDiskType: pool.string("os_disk_type"),
    zones: pool.strings("zones"),
    subnetId: pool.string("vnet_subnet_id"),
    podSubnetId: pool.string("pod_subnet_id"),
    upgradeSettings: spot ? undefined : pool.one("upgrade_settings", upgradeSettingsOf),
    temporaryNameForRotation: pool.string("temporary_name_for_rotation"),
    evictionPolicy: spot ? pool.string("eviction_policy") : undefined,
    spotMaxPrice: spot ? pool.nonZero("spot_max_price") : undefined,
    scaleDownMode: pool.string("scale_down_mode"),
    kubeletDiskType: pool.string("kubelet_disk_type"),
    fips: isOn(pool, "fips_enabled"),
    hostEncryption: isOn(pool, "host_encryption_enabled", "enable_host_encryption"),
    ultraSsd: isOn(pool, "ultra_ssd_enabled"),
    // Azure fills this one in for every pool.
    workloadRuntime: runtime === "OCIContainer" ? undefined : runtime,
    gpuDriver: pool.string("gpu_driver"),
    gpuInstance: pool.string("gpu_instance"),
    hostGroupId: pool.string("host_group_id"),
    capacityReservationGroupId: pool.string("capacity_reservation_group_id"),
    proximityPlacementGroupId: pool.string("proximity_placement_group_id"),
    snapshotId: pool.string("snapshot_id"),
    nodePublicIp: isOn(pool, "node_public_ip_enabled", "enable_node_public_ip"),
    nodePublicIpPrefixId: pool.string("node_public_ip_prefix_id"),
    nodePublicIpTags: network.map("node_public_ip_tags"),
    allowedHostPorts: network.each("allowed_host_ports", (ports) => ({
      portStart: ports.number("port_start"),
      portEnd: ports.number("port_end"),
      protocol: ports.string("protocol"),
    })),
    applicationSecurityGroupIds: network.strings("application_security_group_ids"),
    outboundNat: pool.block("windows_profile").boolean("outbound_nat_enabled"),
    ...linuxOptionsOf(pool),
  };
}

/** Under azurerm 3's name it is not compared, and losing it would rotate the pool. */
function isOn(pool: Values, argument: string, oldName?: string): Code {
  return oldName && pool.boolean(oldName) ? new Kept(true) : pool.boolean(argument) || undefined;
}

function taintsOf(texts: string[], spot: boolean): CodeObject[] {
  // The pool adds Azure's taint at the end. Anywhere else it is written out, as the provider minds the order.
  const own = spot && texts.at(-1) === SPOT_TAINT ? texts.slice(0, -1) : texts;
  return own.flatMap((text) => {
    const [, key, value, effect] = /^([^=:]+)(?:=([^:]*))?:(NoSchedule|PreferNoSchedule|NoExecute)$/.exec(text) ?? [];
    return key ? [{ key, value: value || undefined, effect }] : [];
  });
}

function upgradeSettingsOf(settings: Values): CodeObject {
  const minutes = (argument: string): string | undefined => {
    const count = settings.nonZero(argument);
    return count === undefined ? undefined : `${count}m`;
  };
  return {
    ...countOrShare("maxSurge", settings.string("max_surge")),
    ...countOrShare("maxUnavailable", settings.string("max_unavailable")),
    drainTimeout: minutes("drain_timeout_in_minutes"),
    nodeSoakDuration: minutes("node_soak_duration_in_minutes"),
    undrainableNodeBehavior: settings.string("undrainable_node_behavior"),
  };
}

function countOrShare(prop: string, value: string = ""): CodeObject {
  const [, digits, percent] = /^([1-9]\d*)(%?)$/.exec(value) ?? [];
  return digits === undefined ? {} : { [percent ? `${prop}Percentage` : prop]: Number(digits) };
}

/** No prop leaves these unset, as going back to unset replaces a pool. */
function withoutOurUpgradeSettings(pool: Values): Code {
  const [settings] = pool.blocks("upgrade_settings") as (Values | undefined)[];
  if (settings?.nonZero("drain_timeout_in_minutes")) return undefined;
  return settings
    ? new Commented(
        { ignoreChanges: ["upgrade_settings[0].drain_timeout_in_minutes"] },
        "The pool has no drain timeout. Remove this to set one, which is done in place.",
      )
    : new Commented(
        { ignoreChanges: ["upgrade_settings"] },
        "The pool has no upgrade settings. Remove this to set them, which is done in place.",
      );
}
