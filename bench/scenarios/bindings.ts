// The library's resources at the same addresses, as a careful user of the raw bindings would write them.
import { App, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { clusterNames, count, folder, policies, subnetIds, tags, userData, variant } from "./shared";

type Aws = typeof import("@cdktf/provider-aws");

/** One resource's module: from the package's index file, or by a deep import. */
function load<Name extends keyof Aws>(name: Name): Aws[Name] {
  if (variant === "index") return (require("@cdktf/provider-aws") as Aws)[name];
  return require(`@cdktf/provider-aws/lib/${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`) as Aws[Name];
}

const { AwsProvider } = load("provider");
const { DataAwsPartition } = load("dataAwsPartition");
const { EksNodeGroup } = load("eksNodeGroup");
const { IamRole } = load("iamRole");
const { IamRolePolicyAttachment } = load("iamRolePolicyAttachment");
const { LaunchTemplate } = load("launchTemplate");

function addPools(stack: TerraformStack): void {
  const { partition } = new DataAwsPartition(stack, "ManagedK8sPartition");
  const assumeRolePolicy = JSON.stringify({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Principal: { Service: "ec2.amazonaws.com" }, Action: "sts:AssumeRole" }],
  });

  for (let index = 0; index < count; index++) {
    const name = `pool${index}`;
    const scope = new Construct(stack, name);
    const role = new IamRole(scope, "Role", { namePrefix: `${name}-`, assumeRolePolicy, tags });
    const attachments = policies.map(
      (policy) =>
        new IamRolePolicyAttachment(scope, `Policy-${policy}`, {
          role: role.name,
          policyArn: `arn:${partition}:iam::aws:policy/${policy}`,
        }),
    );
    const template = new LaunchTemplate(scope, "LaunchTemplate", {
      namePrefix: `${name}-eks-`,
      userData: Buffer.from(userData).toString("base64"),
      blockDeviceMappings: [
        {
          deviceName: "/dev/xvda",
          ebs: { volumeSize: 100, volumeType: "gp3", encrypted: "true", deleteOnTermination: "true" },
        },
      ],
      metadataOptions: { httpEndpoint: "enabled", httpTokens: "required", httpPutResponseHopLimit: 1 },
      tags,
      tagSpecifications: ["instance", "volume", "network-interface"].map((resourceType) => ({ resourceType, tags })),
    });
    new EksNodeGroup(scope, "Resource", {
      clusterName: stack.node.id,
      nodeGroupNamePrefix: `${name}-`,
      nodeRoleArn: role.arn,
      subnetIds,
      instanceTypes: ["m7i.large"],
      amiType: "AL2023_x86_64_STANDARD",
      capacityType: "ON_DEMAND",
      version: "1.34",
      scalingConfig: { minSize: 2, maxSize: 10, desiredSize: 2 },
      updateConfig: { maxUnavailablePercentage: 33 },
      launchTemplate: { id: template.id, version: `${template.latestVersion}` },
      labels: { team: `team${index}` },
      taint: [{ key: "dedicated", value: "web", effect: "NO_SCHEDULE" }],
      tags,
      dependsOn: attachments,
      lifecycle: { createBeforeDestroy: true, ignoreChanges: ["scaling_config[0].desired_size"] },
    });
  }
}

const app = new App({ outdir: folder });
for (const name of clusterNames) {
  const stack = new TerraformStack(app, name);
  new AwsProvider(stack, "aws", { region: "eu-west-1" });
  addPools(stack);
}
app.synth();
