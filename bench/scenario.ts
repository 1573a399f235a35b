// One measured process: `scenario NAME COUNT FOLDER`. It prints its peak memory in KiB.
import { App, TerraformStack } from "cdktf";
import { Construct } from "constructs";

type Library = typeof import("cdktf-managed-k8s");
type Build = (stack: TerraformStack, pools: number) => void;

const LIBRARY = "../../lib";
const subnetIds = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"];
const tags = { owner: "platform" };

function withLibrary(stack: TerraformStack, pools: number): void {
  const { Cluster, ManagedNodePool, TaintEffect } = require(LIBRARY) as Library;
  const cluster = Cluster.eks({ name: "prod", subnetIds, version: "1.34" });
  for (let index = 0; index < pools; index++) {
    new ManagedNodePool(stack, `pool${index}`, {
      cluster,
      name: `pool${index}`,
      instanceTypes: ["m7i.large"],
      autoscaling: { min: 2, max: 10 },
      labels: { team: `team${index}` },
      taints: [{ key: "dedicated", value: "web", effect: TaintEffect.NO_SCHEDULE }],
      disk: { sizeGiB: 100 },
      kubelet: { maxPods: 25 },
      tags,
    });
  }
}

/** The same resources at the same addresses, as a careful user of the deep-imported bindings would write them. */
function withBindings(stack: TerraformStack, pools: number): void {
  const { DataAwsPartition } =
    require("@cdktf/provider-aws/lib/data-aws-partition") as typeof import("@cdktf/provider-aws/lib/data-aws-partition");
  const { EksNodeGroup } =
    require("@cdktf/provider-aws/lib/eks-node-group") as typeof import("@cdktf/provider-aws/lib/eks-node-group");
  const { IamRole } = require("@cdktf/provider-aws/lib/iam-role") as typeof import("@cdktf/provider-aws/lib/iam-role");
  const { IamRolePolicyAttachment } =
    require("@cdktf/provider-aws/lib/iam-role-policy-attachment") as typeof import("@cdktf/provider-aws/lib/iam-role-policy-attachment");
  const { LaunchTemplate } =
    require("@cdktf/provider-aws/lib/launch-template") as typeof import("@cdktf/provider-aws/lib/launch-template");

  const { partition } = new DataAwsPartition(stack, "ManagedK8sPartition");
  const assumeRolePolicy = JSON.stringify({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Principal: { Service: "ec2.amazonaws.com" }, Action: "sts:AssumeRole" }],
  });
  const userData = [
    'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="==MANAGED-K8S=="\n',
    "--==MANAGED-K8S==\nContent-Type: application/node.eks.aws\n",
    "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config:\n      maxPods: 25\n",
    "--==MANAGED-K8S==--\n",
  ].join("\n");

  for (let index = 0; index < pools; index++) {
    const name = `pool${index}`;
    const scope = new Construct(stack, name);
    const role = new IamRole(scope, "Role", { namePrefix: `${name}-`, assumeRolePolicy, tags });
    const attachments = ["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy"].map(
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
      clusterName: "prod",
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

function synth(build: Build, pools: number, outdir: string): void {
  const { AwsProvider } =
    require("@cdktf/provider-aws/lib/provider") as typeof import("@cdktf/provider-aws/lib/provider");
  const app = new App({ outdir });
  const stack = new TerraformStack(app, "prod");
  new AwsProvider(stack, "aws", { region: "eu-west-1" });
  build(stack, pools);
  app.synth();
}

function check(folder: string, count: number): void {
  const { runCli } = require(`${LIBRARY}/cli/run`) as typeof import("../src/cli/run");
  const { stdout = "", status } = runCli(["check", folder]);
  if (status !== 0 || !stdout.includes(`Checked ${count} manifests`)) throw new Error(`check did not pass:\n${stdout}`);
}

const [scenario, count, folder] = process.argv.slice(2);
if (scenario === "load-library") require(LIBRARY);
if (scenario === "library") synth(withLibrary, Number(count), folder);
if (scenario === "bindings") synth(withBindings, Number(count), folder);
if (scenario === "check") check(folder, Number(count));
console.log(process.resourceUsage().maxRSS);
