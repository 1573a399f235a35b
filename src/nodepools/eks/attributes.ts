import { TerraformResource, Token } from "cdktf";
import { ManagedK8sConstruct } from "../../core/construct";
import { stringExpression } from "../../core/expression";
import { exportedAttribute } from "../../core/references";
import { IEksNodePoolAttributes } from "./options";
import { CHILD } from "./spec";

export class EksAttributes implements IEksNodePoolAttributes {
  public constructor(private readonly pool: ManagedK8sConstruct) {}

  public get arn(): string {
    return read(this.pool.resource, "arn");
  }

  public get status(): string {
    return read(this.pool.resource, "status");
  }

  public get releaseVersion(): string {
    return read(this.pool.resource, "release_version");
  }

  public get autoScalingGroupNames(): string[] {
    return Token.asList(exportedAttribute(this.pool.resource, "resources[0].autoscaling_groups[*].name"));
  }

  public get remoteAccessSecurityGroupId(): string {
    return read(this.pool.resource, "resources[0].remote_access_security_group_id");
  }

  public get nodeRoleArn(): string {
    return this.role ? read(this.role, "arn") : read(this.pool.resource, "node_role_arn");
  }

  public get nodeRoleName(): string {
    return this.role ? read(this.role, "name") : stringExpression`regex("[^/]+$", ${this.nodeRoleArn})`;
  }

  // Read from the role itself, so that what uses it need not wait for the nodes.
  private get role(): TerraformResource | undefined {
    const child = this.pool.node.tryFindChild(CHILD.role) as TerraformResource | undefined;
    return child?.terraformResourceType === "aws_iam_role" ? child : undefined;
  }
}

function read(resource: TerraformResource, attribute: string): string {
  return Token.asString(exportedAttribute(resource, attribute));
}
