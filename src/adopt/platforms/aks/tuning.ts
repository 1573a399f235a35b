import { PORT_RANGE, SYSCTL_RANGES, TIME_WAIT_REUSE } from "../../../nodepools/aks/sysctls";
import { CodeObject, Kept } from "../../code/nodes";
import { Values } from "../../values";

export function kubeletOf(pool: Values): CodeObject {
  const config = pool.block("kubelet_config");
  const logSize = config.nonZero("container_log_max_size_mb");
  const logFiles = config.nonZero("container_log_max_files");
  return {
    maxPods: pool.nonZero("max_pods"),
    cpuManagerPolicy: config.string("cpu_manager_policy"),
    cpuCFSQuota: config.boolean("cpu_cfs_quota_enabled"),
    cpuCFSQuotaPeriod: config.string("cpu_cfs_quota_period"),
    topologyManagerPolicy: config.string("topology_manager_policy"),
    imageGCHighThresholdPercent: config.nonZero("image_gc_high_threshold"),
    imageGCLowThresholdPercent: config.nonZero("image_gc_low_threshold"),
    containerLogMaxSize: logSize && `${logSize}Mi`,
    containerLogMaxFiles: config.nonZero("container_log_max_line") ?? (logFiles && new Kept(logFiles)),
    podPidsLimit: config.nonZero("pod_max_pid"),
    allowedUnsafeSysctls: config.strings("allowed_unsafe_sysctls"),
  };
}

export function sysctlsOf(pool: Values): CodeObject {
  const config = pool.block("linux_os_config").block("sysctl_config");
  const argumentOf = (name: string): string => name.replace(/[.-]/g, "_");
  const ports = ["min", "max"].map((end) => config.nonZero(`${argumentOf(PORT_RANGE)}_${end}`));
  return {
    ...Object.fromEntries(
      [...SYSCTL_RANGES.keys()].map((name) => [name, config.nonZero(argumentOf(name))?.toString()]),
    ),
    [PORT_RANGE]: ports.every(Boolean) ? ports.join(" ") : undefined,
    [TIME_WAIT_REUSE]: config.boolean(argumentOf(TIME_WAIT_REUSE)) ? "1" : undefined,
  };
}

export function linuxOptionsOf(pool: Values): CodeObject {
  const config = pool.block("linux_os_config");
  const underOldName = config.string("transparent_huge_page_enabled");
  return {
    swapFileSizeMiB: config.nonZero("swap_file_size_mb"),
    transparentHugePage: config.string("transparent_huge_page") ?? (underOldName && new Kept(underOldName)),
    transparentHugePageDefrag: config.string("transparent_huge_page_defrag"),
  };
}
