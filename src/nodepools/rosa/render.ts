import { Construct } from "constructs";
import { Block } from "../../core/bindings";
import { nonEmpty } from "../../core/data";
import { terraformData } from "../../core/layout-bindings";
import { adoptInto } from "../../core/adoption";
import { hcpMachinePool, kubeletconfig, tuningConfig } from "../../generated/rhcs";
import { CHILD, RosaSpec } from "./spec";

export function render(scope: Construct, spec: RosaSpec): Block[] {
  const { provider } = spec.cluster;
  for (const [id, input] of Object.entries(spec.triggers)) terraformData(scope, id, { input });
  const configs = [
    spec.kubeletConfig && kubeletconfig(scope, CHILD.kubeletConfig, { ...spec.kubeletConfig, provider }),
    spec.tuningConfig && tuningConfig(scope, CHILD.tuningConfig, { ...spec.tuningConfig, provider }),
  ];
  const dependsOn = nonEmpty(spec.props.dependsOn);
  const pools = spec.parts.map(({ id, config }) => hcpMachinePool(scope, id, { ...config, provider, dependsOn }));
  if (pools[0]) adoptInto(pools[0], spec.importId);
  return [...pools, ...configs.filter((config) => config !== undefined)];
}
