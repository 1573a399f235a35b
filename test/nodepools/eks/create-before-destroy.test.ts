import { DataAwsEksCluster } from "@cdktf/provider-aws/lib/data-aws-eks-cluster";
import { EksCluster } from "@cdktf/provider-aws/lib/eks-cluster";
import { IamRole } from "@cdktf/provider-aws/lib/iam-role";
import { DataResource, TerraformHclModule, TerraformLocal, TerraformStack } from "cdktf";
import { Cluster } from "../../../src";
import { addPool, EKS_OPTIONS, PropsIn, stackWithProviders, synthApp, synthEks } from "../../support/synth";

const controlPlane = (stack: TerraformStack) =>
  new EksCluster(stack, "main", { name: "prod", roleArn: "arn", vpcConfig: { subnetIds: [] } });
const named = (name: string) => ({ cluster: Cluster.eks({ ...EKS_OPTIONS, name }) });
const role = (stack: TerraformStack, name: object) => ({
  eks: { nodeRoleArn: new IamRole(stack, "nodes", { assumeRolePolicy: "{}", ...name }).arn },
});

test.each<[string, string, PropsIn]>([
  ["a cluster of the stack", "aws_eks_cluster.main", (stack) => named(controlPlane(stack).name)],
  [
    "one behind a local",
    "aws_eks_cluster.main",
    (stack) => named(new TerraformLocal(stack, "name", controlPlane(stack).name).asString),
  ],
  [
    "one in a raw expression",
    "aws_eks_cluster.main",
    (stack) => (controlPlane(stack), named("${aws_eks_cluster.main.name}")),
  ],
  ["one in dependsOn", "aws_eks_cluster.main", (stack) => ({ dependsOn: [controlPlane(stack)] })],
  [
    "one in a module",
    "module.eks",
    (stack) => named(new TerraformHclModule(stack, "eks", { source: "a/b/c" }).getString("cluster_name")),
  ],
  ["one that any prop refers to", "aws_eks_cluster.main", (stack) => ({ tags: { cluster: controlPlane(stack).name } })],
  [
    "one behind another resource",
    "aws_eks_cluster.main",
    (stack) => ({ dependsOn: [new DataResource(stack, "between", { dependsOn: [controlPlane(stack)] })] }),
  ],
  [
    "a pool with an exact name",
    "aws_eks_node_group.exact",
    (stack) => ({ dependsOn: [addPool(stack, "eks", { eks: { exactName: true } }, "exact")] }),
  ],
  ["a role with a fixed name", "aws_iam_role.nodes", (stack) => role(stack, { name: "nodes" })],
])("EKS-041 warns once about %s", (_, address, props) => {
  expect(synthEks(props).warnings).toEqual([
    expect.stringContaining(`[EKS-041]; Terraform passes create-before-destroy on to ${address}`),
  ]);
});

test.each<[string, PropsIn]>([
  ["a cluster that is only named", (stack) => (controlPlane(stack), {})],
  ["a cluster that is looked up", (stack) => named(new DataAwsEksCluster(stack, "main", { name: "prod" }).name)],
  ["another pool with a prefix", (stack) => ({ dependsOn: [addPool(stack, "eks", {}, "other")] })],
  ["a role with a prefix", (stack) => role(stack, { namePrefix: "nodes" })],
  [
    "a pool that destroys first",
    (stack) => ({ ...named(controlPlane(stack).name), lifecycle: { createBeforeDestroy: false } }),
  ],
  ["an exact name", (stack) => ({ ...named(controlPlane(stack).name), eks: { exactName: true } })],
  ["a waiver", (stack) => ({ ...named(controlPlane(stack).name), waive: ["EKS-041"] })],
])("EKS-041 is quiet for %s", (_, props) => {
  expect(synthEks(props).warnings).toEqual([]);
});

test("EKS-041 is quiet for a cluster in another stack", () => {
  const { prod } = synthApp((app) =>
    addPool(stackWithProviders(app), "eks", named(controlPlane(stackWithProviders(app, "base")).name)),
  );
  expect(prod.warnings).toEqual([]);
  expect(prod.group.cluster_name).toMatch(/^\$\{data\.terraform_remote_state\./);
});

test("EKS-041 says that turning it off takes the cluster's id", () => {
  const { warnings } = synthEks((stack) => named(controlPlane(stack).name));
  expect(warnings).toEqual([expect.stringContaining("to false and give the cluster's `id` as its name")]);
});
