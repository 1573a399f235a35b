// What the scenarios share. Each is one measured process: `SCENARIO VARIANT FOLDER COUNT CLUSTERS`.
import { writeSync } from "node:fs";

export const [variant, folder] = process.argv.slice(2);
export const [count, clusters] = process.argv.slice(4).map(Number);

export const clusterNames = Array.from({ length: clusters }, (_, index) => `prod${index}`);
export const subnetIds = ["subnet-0a1b2c3d", "subnet-0e4f5a6b"];
export const tags = { owner: "platform" };
export const policies = ["AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy"];
export const userData = [
  'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="==MANAGED-K8S=="\n',
  "--==MANAGED-K8S==\nContent-Type: application/node.eks.aws\n",
  "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config:\n      maxPods: 25\n",
  "--==MANAGED-K8S==--\n",
].join("\n");

process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  writeSync(1, `\n${JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1000, memory: maxRSS / 1024 })}`);
});
