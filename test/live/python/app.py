"""The Python form of the app in package-languages.test.ts. With an argument, it leaves the Helm bindings out."""

import sys

from cdktf import App, TerraformOutput, TerraformStack, TerraformVariable
from cdktf_managed_k8s import (
    Cluster,
    FileContents,
    FluxConfiguration,
    FluxKustomization,
    FluxSource,
    MachineConfigManifest,
    ManagedNodePool,
    RhcsProvider,
    Taint,
    TaintEffect,
)

app = App()
stack = TerraformStack(app, "prod")
RhcsProvider(stack, "rhcs")
if len(sys.argv) == 1:
    # jsii 1.85 knows only the types of the modules that have been imported.
    from cdktf_cdktf_provider_helm import provider, release

    provider.HelmProvider(stack, "helm")

cluster_id = TerraformVariable(stack, "cluster_id", type="string").string_value
pool = ManagedNodePool(
    stack,
    "web",
    cluster=Cluster.rosa(id=cluster_id, subnet_ids=["subnet-1"]),
    instance_types=["m7i.xlarge"],
    autoscaling={"min": 2, "max": 10},
    labels={"team_name": "web"},
    taints=[Taint(key="dedicated", effect=TaintEffect.NO_SCHEDULE)],
)
pool.resource.add_override("auto_repair", False)
flux = FluxConfiguration(
    stack,
    "gitops",
    cluster=Cluster.kubernetes(),
    name="platform",
    source=FluxSource.git(url="https://example.com/fleet.git", branch="main"),
    kustomizations=[FluxKustomization(name="apps", path="./apps", prune=True)],
    depends_on=[pool],
)
chrony = MachineConfigManifest(
    stack,
    "chrony",
    name="99-chrony",
    role="worker",
    files=[{"path": "/etc/chrony.conf", "contents": FileContents.text("pool ntp.example.com\n")}],
)
TerraformOutput(stack, "yaml", value=chrony.yaml)
TerraformOutput(stack, "types", value=[each.terraform_resource_type for each in flux.resources])
app.synth()

try:
    ManagedNodePool(stack, "wrong", cluster=Cluster.rosa(id="a", subnet_ids=["b"]), autoscaling={"min": 5, "max": 3})
except RuntimeError as error:
    print(error)
