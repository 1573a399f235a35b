import { Values } from "../../values";

/** Arguments that an older or a newer provider calls otherwise: the block, our name, and theirs. */
const RENAMED = [
  ["", "auto_scaling_enabled", "enable_auto_scaling"],
  ["", "host_encryption_enabled", "enable_host_encryption"],
  ["", "node_public_ip_enabled", "enable_node_public_ip"],
  ["kubelet_config", "container_log_max_line", "container_log_max_files"],
  ["linux_os_config", "transparent_huge_page", "transparent_huge_page_enabled"],
];

/** The other names, and each of ours whose value the state has only under the other. */
export function uncomparableIn(pool: Values): string[] {
  return RENAMED.flatMap(([block, ours, theirs]) => {
    const { raw } = block ? pool.block(block) : pool;
    return (raw[theirs] && !raw[ours] ? [ours, theirs] : [theirs]).map((name) => (block ? `${block}.${name}` : name));
  });
}
