import { Taint } from "../cluster/taint";

/** A taint as kubectl and the kubelet write it. */
export function taintText({ key, value = "", effect }: Taint): string {
  return `${key}=${value}:${effect}`;
}
