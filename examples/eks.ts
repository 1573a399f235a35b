// The kinds of pool that an EKS platform grows into. The cluster has its own stack; see docs/eks.md for why.
import { EksCluster } from "@cdktf/provider-aws/lib/eks-cluster";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { App, TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, EksAmiFamily, ManagedNodePool, TaintEffect } from "cdktf-managed-k8s";

const app = new App();
const region = "eu-west-1";
const subnetIds = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"];

const base = new TerraformStack(app, "cluster");
new AwsProvider(base, "aws", { region });
const controlPlane = new EksCluster(base, "prod", {
  name: "prod",
  version: "1.34",
  roleArn: "arn:aws:iam::123456789012:role/eks-cluster",
  vpcConfig: { subnetIds },
});

const stack = new TerraformStack(app, "pools");
new AwsProvider(stack, "aws", { region });
const cluster = Cluster.eks({ name: controlPlane.name, version: controlPlane.version, subnetIds });

// Graviton on Spot. The Arm image follows from the instance types.
new ManagedNodePool(stack, "batch", {
  cluster,
  instanceTypes: ["m7g.xlarge", "m6g.xlarge", "m8g.xlarge"],
  spot: true,
  autoscaling: { min: 0, max: 50 },
  labels: { workload: "batch" },
  eks: { nodeRepair: {} },
});

// GPUs that cost nothing while idle: the pool tells Cluster Autoscaler what a node would look like.
new ManagedNodePool(stack, "gpu", {
  cluster,
  instanceTypes: ["g6.xlarge", "g5.xlarge"],
  autoscaling: { min: 0, max: 8 },
  taints: [{ key: "nvidia.com/gpu", effect: TaintEffect.NO_SCHEDULE }],
  disk: { sizeGiB: 300 },
  eks: { volume: { iops: 6000, throughputMiBps: 500 } },
});

// Bottlerocket, with the portable tuning and your own TOML in one document.
new ManagedNodePool(stack, "edge", {
  cluster,
  instanceTypes: ["c7i.xlarge"],
  nodeCount: 3,
  kubelet: { evictionHard: { "memory.available": "500Mi" }, podPidsLimit: 4096 },
  sysctls: { "net.core.somaxconn": "16384" },
  eks: {
    amiFamily: EksAmiFamily.BOTTLEROCKET,
    userData: ["[settings.host-containers.admin]\nenabled = false\n"],
  },
});

// Your own image. The pool looks the cluster up and writes the user data that joins it.
const imageId = new TerraformVariable(stack, "image_id", { type: "string" });
new ManagedNodePool(stack, "hardened", {
  cluster,
  instanceTypes: ["m7i.large"],
  eks: {
    customAmiId: imageId.stringValue,
    amiFamily: EksAmiFamily.AL2023,
    userData: ['#!/bin/bash\necho "started on ${HOSTNAME}" > /etc/motd\n'],
    nodeRole: { managedPolicies: { ssm: "AmazonSSMManagedInstanceCore" } },
  },
});

// Windows with RDP. EKS offers its own remote access only without a launch template.
const windows = new ManagedNodePool(stack, "windows", {
  cluster,
  instanceTypes: ["m7i.xlarge"],
  disk: { sizeGiB: 100 },
  eks: {
    amiFamily: EksAmiFamily.WINDOWS,
    createLaunchTemplate: false,
    remoteAccess: { keyPair: "ops", sourceSecurityGroupIds: ["sg-0a1b2c3d"] },
  },
});
new TerraformOutput(stack, "rdp_security_group", { value: windows.eks.remoteAccessSecurityGroupId });

app.synth();
