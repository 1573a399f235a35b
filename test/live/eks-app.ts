// The app that eks.test.ts deploys with the real cdktf command. The test gives it its settings in a file.
import { readFileSync } from "node:fs";
import { LaunchTemplate } from "@cdktf/provider-aws/lib/launch-template";
import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { App, DataResource, TerraformOutput, TerraformStack, Token } from "cdktf";
import { Cluster, ManagedNodePool } from "../../src";

const { provider, version, pools } = JSON.parse(readFileSync("settings.json", "utf8"));
const app = new App();
const stack = new TerraformStack(app, "prod");
new AwsProvider(stack, "aws", provider);
stack.addOverride("terraform.required_providers.aws.version", version);

const cluster = Cluster.eks({ name: "prod", subnetIds: ["subnet-0a1b2c3d"], version: "1.34" });
const made = Object.fromEntries(
  Object.entries<object>(pools).map(([id, props]) => [
    id,
    new ManagedNodePool(stack, id, { cluster, instanceTypes: ["m7i.large"], ...props }),
  ]),
);

const own = new LaunchTemplate(stack, "own-template", { namePrefix: "own-", keyName: "ops" });
new ManagedNodePool(stack, "own", {
  cluster,
  instanceTypes: ["m7i.large"],
  dependsOn: [made.block],
  eks: {
    nodeRoleArn: made.web.eks.nodeRoleArn,
    launchTemplate: { id: own.id, version: Token.asString(own.latestVersion) },
  },
});

new DataResource(stack, "after-all", { dependsOn: Object.values(made) });
new TerraformOutput(stack, "scaling_groups", { value: made.web.eks.autoScalingGroupNames });
new TerraformOutput(stack, "ssh_group", { value: made.bare.eks.remoteAccessSecurityGroupId });
app.synth();
