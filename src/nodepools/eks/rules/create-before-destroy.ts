import { TerraformElement, TerraformModule, TerraformResource } from "cdktf";
import { elementAddress, referredElements } from "../../../core/dependencies";
import { Rule } from "../../../core/rule";
import { isToken } from "../../../core/tokens";
import { InStack } from "../../platform";
import { EksSpec } from "../spec";

export const createBeforeDestroySpreads: Rule<InStack<EksSpec>> = {
  id: "EKS-041",
  severity: "warning",
  summary: "A pool that creates before it destroys refers to no cluster or other fixed-name resource of its own stack.",
  fix: "move it to another stack, or set lifecycle.createBeforeDestroy to false",
  source: "eks.md",
  *check({ spec: { group, cluster, props, eks }, pool, survey }) {
    if (!group.lifecycle?.createBeforeDestroy) return;
    const references = {
      "cluster.name": cluster.name,
      dependsOn: props.dependsOn?.map(({ fqn }) => fqn),
      "eks.nodeRoleArn": eks.nodeRoleArn,
      "eks.launchTemplate": eks.launchTemplate,
      "eks.securityGroupIds": eks.securityGroupIds,
      "eks.keyName": eks.keyName,
      "eks.placement": eks.placement,
      cluster: [
        cluster.version,
        cluster.subnetIds,
        cluster.endpoint,
        cluster.certificateAuthority,
        cluster.securityGroupId,
      ],
    };
    const reported = new Set<TerraformElement>();
    for (const [path, value] of Object.entries(references)) {
      if (!holdsToken(value)) continue;
      for (const element of referredElements(pool, value, survey)) {
        // What a module holds cannot be seen, but one that gives the cluster's name holds the cluster.
        const isFixed = element instanceof TerraformModule ? path === "cluster.name" : hasFixedName(element);
        if (!isFixed || reported.has(element)) continue;
        reported.add(element);
        const fix = `Terraform passes create-before-destroy on to ${elementAddress(element)}, whose fixed name then blocks its own replacement; move it to another stack, or set lifecycle.createBeforeDestroy to false`;
        yield { path, fix };
      }
    }
  },
};

function holdsToken(value: unknown): boolean {
  return isToken(value) || (typeof value === "object" && value !== null && Object.values(value).some(holdsToken));
}

function hasFixedName(element: TerraformElement): boolean {
  // The generated bindings keep each argument that was given under this name.
  const { nameInput, keyNameInput } = element as { nameInput?: string; keyNameInput?: string };
  const { terraformResourceType: type } = element as TerraformResource;
  return type === "aws_eks_cluster" || (type === "aws_key_pair" ? keyNameInput : nameInput) !== undefined;
}
