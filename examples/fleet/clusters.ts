import { FleetCluster, StateBucket } from "./cluster-stack";

export const STATE_BUCKET: StateBucket = { name: "example-fleet-state", region: "eu-west-1" };

/** Destroy a cluster's stack before you take it off this list, or its pools are left running. */
export const CLUSTERS: FleetCluster[] = [
  {
    name: "staging",
    accountId: "123456789012",
    region: "eu-west-1",
    version: "1.34",
    subnetIds: ["subnet-0a1b2c3d", "subnet-0e4f5a6b"],
    apps: { spot: true, autoscaling: { min: 1, max: 5 } },
  },
  {
    name: "prod-eu",
    accountId: "123456789012",
    region: "eu-west-1",
    version: "1.33",
    subnetIds: ["subnet-1a1b2c3d", "subnet-1e4f5a6b"],
    apps: { autoscaling: { min: 3, max: 30 } },
  },
  {
    name: "prod-us",
    accountId: "123456789012",
    region: "us-east-1",
    version: "1.33",
    subnetIds: ["subnet-2a1b2c3d", "subnet-2e4f5a6b"],
    apps: { autoscaling: { min: 6, max: 60 } },
  },
];
