export const API_GROUP = "machineconfiguration.openshift.io";
export const API_VERSION = `${API_GROUP}/v1`;

export const KINDS = [
  "MachineConfig",
  "MachineConfigPool",
  "KubeletConfig",
  "ContainerRuntimeConfig",
  "ControllerConfig",
] as const;
export type Kind = (typeof KINDS)[number];

export const ROLE_LABEL = `${API_GROUP}/role`;
/** The operator puts it on the MachineConfigs that it makes. */
export const GENERATED_ANNOTATION = `${API_GROUP}/generated-by-controller-version`;
export const BUILT_IN_POOLS = ["master", "worker", "arbiter"];

/** The label that KubeletConfigs select a pool by. Only the built-in pools get it by themselves. */
export function poolLabel(name: string): string {
  return `pools.operator.${API_GROUP}/${name}`;
}

export function isKind(kind: unknown): kind is Kind {
  return KINDS.includes(kind as Kind);
}
