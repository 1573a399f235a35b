import { TerraformOutput, TerraformStack, Token } from "cdktf";

const GETTERS =
  `arn autoRepair autoScalingGroupNames autoscaled bareMetalClusterVersions caCertificate cce clientCertificate
  clientKey clusterVersions creationTimestamp currentNodeCount dataVolumeSizesGiB description diskSizeGiB eks
  endpoint enterpriseProjectId flavor id ids instanceProfile instanceType keyPair kind kubeconfig
  kubeletConfigName labels machinePools masterZones maxNodeCount minNodeCount name names namespace networkType
  nodeCount nodeRoleArn nodeRoleName os podCidrs podIpv4SubnetIds privateIp privateIps publicEndpoint publicIp
  releaseVersion remoteAccessSecurityGroupId requireImdsv2 rootVolumeSizeGiB rosa securityGroupId
  securityGroupIds serverId serverIds serviceCidr spec stable status statusMessage subnetId subnetKey tags
  taints tuningConfigNames version vpcId zone`.split(/\s+/);

/** An output with what each getter of these objects gives. */
export function outputGetters(stack: TerraformStack, objects: Record<string, unknown>): void {
  for (const [id, object] of Object.entries(objects))
    new TerraformOutput(stack, `${id}-getters`, { value: valuesOf(object) });
}

function valuesOf(value: any): unknown {
  if (typeof value !== "object" || Token.isUnresolved(value)) return value;
  if (Array.isArray(value)) return value.map(valuesOf);
  const entries = GETTERS.map((name) => {
    try {
      return [name, valuesOf(value[name])];
    } catch {
      // It is another platform's.
      return [name, undefined];
    }
  });
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}
