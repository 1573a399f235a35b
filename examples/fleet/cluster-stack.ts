import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { S3Backend, TerraformStack } from "cdktf";
import { Cluster, ManagedNodePool, ManagedNodePoolProps, TaintEffect } from "cdktf-managed-k8s";
import { Construct } from "constructs";

/** All that differs from one cluster to the next. */
export interface FleetCluster {
  /** The name of the cluster, which exists already. It also names the stack and its state. */
  readonly name: string;
  readonly accountId: string;
  readonly region: string;
  /** The Kubernetes version of the nodes. Raise it after the control plane's, and it rolls them. */
  readonly version: string;
  readonly subnetIds: string[];
  readonly apps: Pick<ManagedNodePoolProps, "autoscaling" | "spot">;
}

export interface StateBucket {
  readonly name: string;
  readonly region: string;
}

/** What every cluster has. */
export class ClusterStack extends TerraformStack {
  public constructor(scope: Construct, member: FleetCluster, bucket: StateBucket) {
    const { name, accountId, region, version, subnetIds, apps } = member;
    super(scope, name);

    const key = `clusters/${name}.tfstate`;
    const backend = new S3Backend(this, { bucket: bucket.name, region: bucket.region, key, encrypt: true });
    // S3's own locking, for which cdktf has no prop. It needs Terraform or OpenTofu 1.10.
    backend.addOverride("use_lockfile", true);
    new AwsProvider(this, "aws", { region, allowedAccountIds: [accountId] });

    const cluster = Cluster.eks({ name, version, subnetIds });
    const tags = { cluster: name, owner: "platform" };

    new ManagedNodePool(this, "system", {
      cluster,
      instanceTypes: ["m7g.large"],
      nodeCount: 2,
      taints: [{ key: "CriticalAddonsOnly", effect: TaintEffect.NO_SCHEDULE }],
      tags,
    });

    new ManagedNodePool(this, "apps", {
      cluster,
      instanceTypes: ["m7i.xlarge", "m6i.xlarge"],
      disk: { sizeGiB: 100 },
      tags,
      ...apps,
    });
  }
}
