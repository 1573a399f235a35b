// From nothing to GitOps in one app: an EKS and an AKS cluster, their pools, and Flux from a private repository.
import { DataAwsEksClusterAuth } from "@cdktf/provider-aws/lib/data-aws-eks-cluster-auth";
import { EksCluster } from "@cdktf/provider-aws/lib/eks-cluster";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { KubernetesCluster } from "@cdktf/provider-azurerm/lib/kubernetes-cluster";
import { AzurermProvider } from "@cdktf/provider-azurerm/lib/provider";
import { ResourceGroup } from "@cdktf/provider-azurerm/lib/resource-group";
import { HelmProvider } from "@cdktf/provider-helm/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { App, Fn, TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, FluxConfiguration, FluxGitCredentials, FluxSource, ManagedNodePool } from "cdktf-managed-k8s";

function addGitOps(stack: TerraformStack, cluster: Cluster, pool: ManagedNodePool): void {
  const token = new TerraformVariable(stack, "git_token", { type: "string", sensitive: true });
  new FluxConfiguration(stack, "gitops", {
    cluster,
    name: "platform",
    source: FluxSource.git({
      url: "https://example.com/fleet.git",
      branch: "main",
      credentials: FluxGitCredentials.https({ username: "flux", password: token.stringValue }),
    }),
    kustomizations: [{ name: "apps", path: `./clusters/${stack.node.id}`, prune: true }],
    // Flux needs a node with no taint, both to start and to prune when it is destroyed.
    dependsOn: [pool],
  });
}

function addEks(app: App): void {
  const region = "eu-west-1";
  const subnetIds = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"];

  // The cluster has its own stack, or its pools would keep it from being replaced.
  const base = new TerraformStack(app, "eks-cluster");
  new AwsProvider(base, "aws", { region });
  const controlPlane = new EksCluster(base, "prod", {
    name: "prod",
    version: "1.34",
    roleArn: "arn:aws:iam::123456789012:role/eks-cluster",
    vpcConfig: { subnetIds },
  });

  const stack = new TerraformStack(app, "eks");
  new AwsProvider(stack, "aws", { region });
  const host = controlPlane.endpoint;
  const ca = Fn.base64decode(controlPlane.certificateAuthority.get(0).data);
  // It lasts 15 minutes. For an apply that may take longer, give both providers an `exec` of `aws eks get-token`.
  const { token } = new DataAwsEksClusterAuth(stack, "auth", { name: controlPlane.name });
  new KubernetesProvider(stack, "kubernetes", { host, token, clusterCaCertificate: ca });
  // The prop `kubernetes` does the same, but breaks under --hcl.
  new HelmProvider(stack, "helm").addOverride("kubernetes", { host, token, cluster_ca_certificate: ca });

  const cluster = Cluster.eks({ name: controlPlane.name, version: controlPlane.version, subnetIds });
  const system = new ManagedNodePool(stack, "system", { cluster, instanceTypes: ["m7g.large"], nodeCount: 3 });
  new ManagedNodePool(stack, "spot", {
    cluster,
    instanceTypes: ["m7i.xlarge", "m6i.xlarge"],
    spot: true,
    autoscaling: { min: 0, max: 20 },
  });
  addGitOps(stack, cluster, system);
}

function addAks(app: App): void {
  const stack = new TerraformStack(app, "aks");
  new AzurermProvider(stack, "azurerm", { features: [{}] });
  const group = new ResourceGroup(stack, "group", { name: "prod", location: "westeurope" });
  const zones = ["1", "2", "3"];
  const controlPlane = new KubernetesCluster(stack, "prod", {
    name: "prod",
    dnsPrefix: "prod",
    resourceGroupName: group.name,
    location: group.location,
    identity: { type: "SystemAssigned" },
    // The first system pool is part of the cluster, and its name is taken.
    defaultNodePool: { name: "system", vmSize: "Standard_D4s_v5", nodeCount: 3, zones },
  });

  const cluster = Cluster.aks({ id: controlPlane.id });
  const web = new ManagedNodePool(stack, "web", {
    cluster,
    name: "web",
    instanceTypes: ["Standard_D4ps_v5"],
    autoscaling: { min: 2, max: 10 },
    aks: { zones },
  });
  new ManagedNodePool(stack, "spot", {
    cluster,
    name: "spot",
    instanceTypes: ["Standard_D8s_v5"],
    spot: true,
    autoscaling: { min: 0, max: 20 },
    aks: { zones },
  });
  addGitOps(stack, cluster, web);
}

const app = new App();
addEks(app);
addAks(app);
app.synth();
