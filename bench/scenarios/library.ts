import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { App, TerraformStack } from "cdktf";
import { clusterNames, count, folder, subnetIds, tags } from "./shared";

const { Cluster, ManagedNodePool, TaintEffect } = require("../../lib") as typeof import("cdktf-managed-k8s");

const app = new App({ outdir: folder });
for (const name of clusterNames) {
  const stack = new TerraformStack(app, name);
  new AwsProvider(stack, "aws", { region: "eu-west-1" });
  const cluster = Cluster.eks({ name, subnetIds, version: "1.34" });
  for (let index = 0; index < count; index++) {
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
app.synth();
