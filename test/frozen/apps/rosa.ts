import { App, TerraformStack, TerraformVariable } from "cdktf";
import {
  Cluster,
  ManagedNodePool,
  ManagedNodePoolProps,
  RhcsProvider,
  RosaLookup,
  TaintEffect,
} from "cdktf-managed-k8s";
import { outputGetters } from "./shared/getters";

type Props = Partial<ManagedNodePoolProps>;

const taints = [{ key: "dedicated", value: "web", effect: TaintEffect.NO_SCHEDULE }];

const FULL_ROSA: Record<string, Props> = {
  tuned: {
    name: "tuned",
    version: "4.19.3",
    autoscaling: { min: 3, max: 10 },
    labels: { team: "web" },
    taints,
    tags: { owner: "platform" },
    disk: { sizeGiB: 200 },
    kubelet: { podPidsLimit: 8192 },
    sysctls: { "net.core.somaxconn": "8192" },
    rosa: {
      subnetIds: ["subnet-0a1b2c3d", "subnet-0e4f5a6b"],
      subnets: { c: "subnet-0c7d8e9f" },
      securityGroupIds: ["sg-0a1a1a1a"],
      requireImdsv2: false,
      autoRepair: false,
      nodeDrainGracePeriod: "2h",
      upgradeAcknowledgementsFor: "4.19",
      replaceOnChange: true,
    },
  },
  reserved: {
    name: "windows-guests",
    instanceTypes: ["m5.metal"],
    nodeCount: 3,
    waive: ["ROSA-027"],
    rosa: {
      exactName: true,
      imageType: "Windows",
      capacityReservationId: "cr-0a1a1a1a",
      capacityReservationPreference: "capacity-reservations-only",
      kubeletConfigName: "shared",
      tuningConfigNames: ["latency"],
      ignoreDeletionError: true,
    },
  },
};

const app = new App();
const stack = new TerraformStack(app, "rosa");
new RhcsProvider(stack, "rhcs");
const cluster = Cluster.rosa({ id: "2abc3def4ghi5jkl", subnetIds: ["subnet-0a1b2c3d"], version: "4.19.3" });
const subnet = new TerraformVariable(stack, "subnet", { type: "string" }).stringValue;

for (const [id, props] of Object.entries(FULL_ROSA))
  new ManagedNodePool(stack, id, { cluster, instanceTypes: ["m7i.xlarge"], ...props });
new ManagedNodePool(stack, "A pool whose id is far too long to be its name", { cluster });
new ManagedNodePool(stack, "spread", {
  cluster,
  nodeCount: 5,
  rosa: { subnets: { a: subnet, "a-long-key": "subnet-0e4f5a6b" } },
});
new ManagedNodePool(stack, "replaced", { cluster, rosa: { subnets: { a: subnet }, replaceOnChange: true } });
new ManagedNodePool(stack, "adopted", {
  cluster,
  name: "workers-0",
  instanceTypes: ["m5.xlarge"],
  nodeCount: 2,
  adopt: true,
});
for (const id of ["x".repeat(10), "x".repeat(11), "9"]) new ManagedNodePool(stack, id, { cluster });
const keyed = new ManagedNodePool(stack, "keyed", {
  cluster: Cluster.rosa({ id: "2abc3def4ghi5jkl", subnets: { a: subnet, b: "subnet-0e4f5a6b" } }),
});
outputGetters(stack, {
  keyed,
  single: new ManagedNodePool(stack, "single", { cluster }),
  found: RosaLookup.machinePool(stack, "found", { cluster, name: "workers-1", dependsOn: [keyed] }),
});

app.synth();
