type Range = readonly [min: number, max: number];

export const PORT_RANGE = "net.ipv4.ip_local_port_range";
export const PORT_RANGE_ENDS: Record<"low" | "high", Range> = { low: [1024, 60999], high: [32768, 65535] };
export const TIME_WAIT_REUSE = "net.ipv4.tcp_tw_reuse";

const SOCKET_BUFFER: Range = [212992, 134217728];

/** The sysctls that AKS takes as one number, with the provider's range for each. */
export const SYSCTL_RANGES: ReadonlyMap<string, Range> = new Map<string, Range>([
  ["fs.aio-max-nr", [65536, 6553500]],
  ["fs.file-max", [8192, 12000500]],
  ["fs.inotify.max_user_watches", [781250, 2097152]],
  ["fs.nr_open", [8192, 20000500]],
  ["kernel.threads-max", [20, 513785]],
  ["net.core.netdev_max_backlog", [1000, 3240000]],
  ["net.core.optmem_max", [20480, 4194304]],
  ["net.core.rmem_default", SOCKET_BUFFER],
  ["net.core.rmem_max", SOCKET_BUFFER],
  ["net.core.somaxconn", [4096, 3240000]],
  ["net.core.wmem_default", SOCKET_BUFFER],
  ["net.core.wmem_max", SOCKET_BUFFER],
  ["net.ipv4.neigh.default.gc_thresh1", [128, 80000]],
  ["net.ipv4.neigh.default.gc_thresh2", [512, 90000]],
  ["net.ipv4.neigh.default.gc_thresh3", [1024, 100000]],
  ["net.ipv4.tcp_fin_timeout", [5, 120]],
  ["net.ipv4.tcp_keepalive_intvl", [10, 90]],
  ["net.ipv4.tcp_keepalive_probes", [1, 15]],
  ["net.ipv4.tcp_keepalive_time", [30, 432000]],
  ["net.ipv4.tcp_max_syn_backlog", [128, 3240000]],
  ["net.ipv4.tcp_max_tw_buckets", [8000, 1440000]],
  ["net.netfilter.nf_conntrack_buckets", [65536, 524288]],
  ["net.netfilter.nf_conntrack_max", [131072, 2097152]],
  ["vm.max_map_count", [65530, 262144]],
  ["vm.swappiness", [0, 100]],
  ["vm.vfs_cache_pressure", [0, 100]],
]);

/** The whole numbers of a value such as "32768 60999", or none if it has anything else. */
export function numbersIn(value: string): number[] {
  return /^\s*\d+(\s+\d+)*\s*$/.test(value) ? value.trim().split(/\s+/).map(Number) : [];
}
