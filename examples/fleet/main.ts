// A fleet of EKS clusters: one list, and a stack with its own state and lock for each. See docs/fleet.md.
import { App } from "cdktf";
import { ClusterStack } from "./cluster-stack";
import { CLUSTERS, STATE_BUCKET } from "./clusters";

const app = new App();
for (const cluster of CLUSTERS) new ClusterStack(app, cluster, STATE_BUCKET);
app.synth();
