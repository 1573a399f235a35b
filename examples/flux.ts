// One repository on an AKS cluster and on an EKS cluster, from the same props.
import { AzurermProvider } from "@cdktf/provider-azurerm/lib/provider";
import { HelmProvider } from "@cdktf/provider-helm/lib/provider";
import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { App, TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, FluxConfiguration, FluxGitCredentials, FluxSource } from "cdktf-managed-k8s";

function addGitOps(stack: TerraformStack, cluster: Cluster, region: string): void {
  const token = new TerraformVariable(stack, "git_token", { type: "string", sensitive: true });
  new FluxConfiguration(stack, "gitops", {
    cluster,
    name: "platform",
    source: FluxSource.git({
      url: "https://example.com/fleet.git",
      branch: "main",
      interval: "1m",
      credentials: FluxGitCredentials.https({ username: "flux", password: token.stringValue }),
    }),
    kustomizations: [
      { name: "infra", path: "./infra", prune: true },
      { name: "apps", path: "./apps", prune: true, dependsOn: ["infra"], substitute: { region } },
    ],
  });
}

const app = new App();

const azure = new TerraformStack(app, "flux-aks");
new AzurermProvider(azure, "azurerm", { features: [{}] });
const clusterId = new TerraformVariable(azure, "cluster_id", { type: "string" });
addGitOps(azure, Cluster.aks({ id: clusterId.stringValue }), "westeurope");

const aws = new TerraformStack(app, "flux-eks");
const kubeconfig = { configPath: "~/.kube/config", configContext: "prod" };
new KubernetesProvider(aws, "kubernetes", kubeconfig);
// The prop `kubernetes` does the same, but breaks under --hcl.
new HelmProvider(aws, "helm").addOverride("kubernetes", { config_path: "~/.kube/config", config_context: "prod" });
addGitOps(aws, Cluster.eks({ name: "prod" }), "eu-west-1");

app.synth();
