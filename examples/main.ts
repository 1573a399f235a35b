// One pool on each cloud, from the same props.
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { AzurermProvider } from "@cdktf/provider-azurerm/lib/provider";
import { App, TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, ManagedNodePool, TaintEffect } from "cdktf-managed-k8s";

const web = {
  name: "web",
  autoscaling: { min: 2, max: 10 },
  labels: { team: "web" },
  taints: [{ key: "dedicated", value: "web", effect: TaintEffect.NO_SCHEDULE }],
  disk: { sizeGiB: 100 },
  kubelet: { maxPods: 25 },
  sysctls: { "net.core.somaxconn": "8192" },
  tags: { owner: "platform" },
};

const app = new App();

const aws = new TerraformStack(app, "eks");
new AwsProvider(aws, "aws", { region: "eu-west-1" });
const subnetIds = new TerraformVariable(aws, "subnet_ids", { type: "list(string)" });
const group = new ManagedNodePool(aws, "web", {
  ...web,
  cluster: Cluster.eks({ name: "prod", subnetIds: subnetIds.listValue, version: "1.34" }),
  instanceTypes: ["m7i.large"],
});
new TerraformOutput(aws, "auto_scaling_groups", { value: group.eks.autoScalingGroupNames });

const azure = new TerraformStack(app, "aks");
new AzurermProvider(azure, "azurerm", { features: [{}] });
const clusterId = new TerraformVariable(azure, "cluster_id", { type: "string" });
new ManagedNodePool(azure, "web", {
  ...web,
  cluster: Cluster.aks({ id: clusterId.stringValue }),
  instanceTypes: ["Standard_D4s_v5"],
  aks: { zones: ["1", "2", "3"] },
});

app.synth();
