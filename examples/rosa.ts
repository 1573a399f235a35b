// Machine pools for a ROSA cluster that exists. No live ROSA account has run this; see docs/verification.md.
import { App, TerraformOutput, TerraformStack, TerraformVariable } from "cdktf";
import { Cluster, ManagedNodePool, RhcsProvider, RosaLookup, TaintEffect } from "cdktf-managed-k8s";

const app = new App();
const stack = new TerraformStack(app, "platform");
// It reads RHCS_TOKEN, or RHCS_CLIENT_ID and RHCS_CLIENT_SECRET.
new RhcsProvider(stack, "rhcs");

const input = (name: string): string => new TerraformVariable(stack, name, { type: "string" }).stringValue;
const subnets = { a: input("subnet_a"), b: input("subnet_b"), c: input("subnet_c") };
const cluster = Cluster.rosa({ id: input("cluster_id"), subnets });

// web-a, web-b and web-c, with 1 to 4 nodes each.
const web = new ManagedNodePool(stack, "web", {
  cluster,
  name: "web",
  instanceTypes: ["m7i.xlarge"],
  autoscaling: { min: 3, max: 12 },
  kubelet: { podPidsLimit: 8192 },
  sysctls: { "net.core.somaxconn": "8192" },
});

// One zone, and a new instance type replaces it in one apply.
new ManagedNodePool(stack, "gpu", {
  cluster,
  name: "gpu",
  instanceTypes: ["g5.2xlarge"],
  nodeCount: 1,
  taints: [{ key: "nvidia.com/gpu", effect: TaintEffect.NO_SCHEDULE }],
  rosa: { subnets: { a: subnets.a }, replaceOnChange: true },
});

const defaultPool = RosaLookup.machinePool(stack, "default", { cluster, name: "workers-0" });
new TerraformOutput(stack, "default_pool_version", { value: defaultPool.version });
new TerraformOutput(stack, "web_zones", { value: web.rosa.machinePools.map((pool) => pool.zone) });

app.synth();
