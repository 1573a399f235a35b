// The same pools with aws-cdk-lib. It is untyped here, as only the benchmark installs it.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { clusterNames, count, folder, policies, subnetIds, tags, userData } from "./shared";

const load = createRequire(resolve("bench/aws-cdk/package.json"));
const { App, Stack, aws_ec2: ec2, aws_eks: eks, aws_iam: iam } = load("aws-cdk-lib");
const { Construct } = load("constructs");

// 200 pools are 600 resources, and it refuses over 500 in a stack.
const app = new App({ outdir: folder, context: { "@aws-cdk/core:stackResourceLimit": 0 } });
for (const clusterName of clusterNames) {
  const stack = new Stack(app, clusterName);
  const vpc = ec2.Vpc.fromVpcAttributes(stack, "Vpc", {
    vpcId: "vpc-0a1b2c3d",
    availabilityZones: ["eu-west-1a", "eu-west-1b"],
    privateSubnetIds: subnetIds,
  });
  const cluster = eks.Cluster.fromClusterAttributes(stack, "Cluster", { clusterName, vpc });
  for (let index = 0; index < count; index++) {
    const scope = new Construct(stack, `pool${index}`);
    const tagList = Object.entries(tags).map(([key, value]) => ({ key, value }));
    const nodeRole = new iam.Role(scope, "Role", {
      assumedBy: new iam.ServicePrincipal("ec2.amazonaws.com"),
      managedPolicies: policies.map((policy) => iam.ManagedPolicy.fromAwsManagedPolicyName(policy)),
    });
    // Direct tags and the low-level template are its quickest way: `Tags.of` adds an Aspect for each pool.
    for (const { key, value } of tagList) nodeRole.node.defaultChild.tags.setTag(key, value);
    const template = new ec2.CfnLaunchTemplate(scope, "LaunchTemplate", {
      launchTemplateData: {
        userData: Buffer.from(userData).toString("base64"),
        blockDeviceMappings: [
          {
            deviceName: "/dev/xvda",
            ebs: { volumeSize: 100, volumeType: "gp3", encrypted: true, deleteOnTermination: true },
          },
        ],
        metadataOptions: { httpEndpoint: "enabled", httpTokens: "required", httpPutResponseHopLimit: 1 },
        tagSpecifications: ["instance", "volume", "network-interface"].map((resourceType) => ({
          resourceType,
          tags: tagList,
        })),
      },
      tagSpecifications: [{ resourceType: "launch-template", tags: tagList }],
    });
    new eks.Nodegroup(scope, "Nodegroup", {
      cluster,
      nodeRole,
      instanceTypes: [new ec2.InstanceType("m7i.large")],
      amiType: eks.NodegroupAmiType.AL2023_X86_64_STANDARD,
      capacityType: eks.CapacityType.ON_DEMAND,
      minSize: 2,
      maxSize: 10,
      desiredSize: 2,
      maxUnavailablePercentage: 33,
      launchTemplateSpec: { id: template.ref, version: template.attrLatestVersionNumber },
      labels: { team: `team${index}` },
      taints: [{ key: "dedicated", value: "web", effect: eks.TaintEffect.NO_SCHEDULE }],
      tags,
    });
  }
}
app.synth();
