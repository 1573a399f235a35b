import { Fn, TerraformStack, Token } from "cdktf";
import { Cluster, ManagedNodePool } from "../../src";
import { errorLines, synthEks, synthStack, variable } from "../support/synth";

const tokenMap = (stack: TerraformStack) => Token.asStringMap(variable(stack, "map").value);

// prettier-ignore
test.each<[string, object | ((stack: TerraformStack) => object)]>([
  ['nodeCount is "3" [CORE-001]; give a number', { nodeCount: "3" }],
  ["nodeCount is NaN [CORE-001]; give a number", { nodeCount: NaN }],
  ['spot is "true" [CORE-001]; give true or false', { spot: "true" }],
  ['instanceTypes is "m7i.large" [CORE-001]; give a list, each item a string', { instanceTypes: "m7i.large" }],
  ['eks.keyPair is "" [CORE-001]; give a string that is not empty', { eks: { keyPair: "" } }],
  ['sysctls["vm.swappiness"] is 1 [CORE-001]; give a string', { sysctls: { "vm.swappiness": 1 } }],
  ['tags["owner"] is not set [CORE-001]; give a string', { tags: { owner: undefined } }],
  ["labels [CORE-001]; give a map, each value a string, not an object of this kind", { labels: new Map([["a", "b"]]) }],
  ["autoscaling.max is not set [CORE-001]; give a number", { autoscaling: { min: 1 } }],
  ["disk is 100 [CORE-001]; give an object with props from: sizeGiB", { disk: 100 }],
  ['taints[0].effect is "NO_SCHEDULE" [CORE-001]; give one of TaintEffect.NO_SCHEDULE ("NoSchedule")', { taints: [{ key: "a", effect: "NO_SCHEDULE" }] }],
  ["cluster [CORE-001]; give a Cluster, not an object of this kind", { cluster: { name: "prod" } }],
  ["cluster is not set [CORE-001]; give a Cluster", { cluster: undefined }],
  ['dependsOn[0] is "aws_vpc.main" [CORE-001]; give a resource or construct', { dependsOn: ["aws_vpc.main"] }],
  ['lifecycle.ignoreChanges [CORE-001]; give a list of argument names, or "all"', { lifecycle: { ignoreChanges: "tags" } }],
  ['name is "${var.name" [CORE-001]; close the', { name: "${var.name" }],
  ["instance_types [CORE-002]; there is no such prop; did you mean instanceTypes?", { instance_types: [] }],
  ["amiType [CORE-002]; there is no such prop; did you mean eks.amiType?", { amiType: "x" }],
  ["keyName [CORE-002]; there is no such prop; did you mean cce.keyPair or eks.keyPair?", { keyName: "ops" }],
  ["desiredSize [CORE-002]; there is no such prop; did you mean nodeCount?", { desiredSize: 3 }],
  ["kubelet.maxpods [CORE-002]; there is no such prop; did you mean maxPods?", { kubelet: { maxpods: 1 } }],
  ["lifecycle.preventDestory [CORE-002]; there is no such prop; did you mean preventDestroy?", { lifecycle: { preventDestory: true } }],
  ["constructor [CORE-002]; there is no such prop; use one of: ", { constructor: 1 }],
  ["taints is a token [CORE-003]; it is needed at synth, so write it out", (stack) => ({ taints: variable(stack, "taints").value })],
  ["spot is a token [CORE-003]; it is needed at synth, so give true or false", (stack) => ({ spot: variable(stack, "spot").booleanValue })],
  ["tags [CORE-001]; a token map cannot be spread; combine maps with Fn.merge", (stack) => ({ tags: { ...tokenMap(stack), a: "b" } })],
  ["eks.subnetIds[0] [CORE-001]; a token list cannot be indexed, joined or spread", (stack) => ({ eks: { subnetIds: [...variable(stack, "ids").listValue, "a"] } })],
  ["name [CORE-001]; a token list cannot be indexed", (stack) => ({ name: variable(stack, "names").listValue[0] })],
  ["eks.userData[0] [CORE-001]; a token list cannot be indexed", (stack) => ({ eks: { userData: [`#!${variable(stack, "words").listValue.join(" ")}`] } })],
  ["tags [CORE-001]; a token map cannot be spread", (stack) => ({ tags: { ...variable(stack, "map").value, a: "b" } })],
  ["eks.subnetIds is a token [CORE-001]; give a list", (stack) => ({ eks: { subnetIds: variable(stack, "id").stringValue } })],
  ["eks [CORE-001]; give an object with props from", { eks: Promise.resolve({}) }],
  ['lifecycle.ignoreChanges[0] is "instanceTypes" [CORE-001]', { lifecycle: { ignoreChanges: ["instanceTypes", 'tags["Name"]'] } }],
  ["name [CORE-001]; give a string, not a list", (stack) => ({ name: variable(stack, "names").listValue })],
  ['tags["a"] is "e\u0301" [CORE-004]', { tags: { a: "e\u0301" } }],
])("refuses: %s", (message, props) => {
  expect(errorLines(() => synthEks(props))).toEqual([expect.stringContaining(`prod/web: ${message}`)]);
});

test("refuses missing props", () => {
  expect(() => synthStack((stack) => new ManagedNodePool(stack, "web", undefined as any))).toThrow(
    "prod/web: props is not set [CORE-001]",
  );
});

test("takes null for unset, as JSON writes it", () => {
  expect(synthEks({ name: null, eks: { volume: null }, aks: null } as object).json.resource).toEqual(
    synthEks().json.resource,
  );
});

test("takes an untyped token for a string, a number, a list and a map", () => {
  const { group, warnings } = synthEks((stack) => {
    const field = (name: string) => Fn.lookup(variable(stack, "pool").value, name);
    return {
      name: field("name"),
      autoscaling: { min: 1, max: field("max") },
      labels: field("labels"),
      eks: { subnetIds: field("subnets") },
    };
  });
  expect(warnings).toEqual([]);
  expect(group).toMatchObject({
    node_group_name_prefix: "${var.pool.name}-",
    scaling_config: { max_size: "${var.pool.max}" },
    labels: "${var.pool.labels}",
    subnet_ids: "${var.pool.subnets}",
  });
});

test("a raw ${…} is an expression in ids and names, and text in content", () => {
  const cluster = Cluster.eks({ name: '${lookup(var.names, "a}")}-eks', subnetIds: ["${var.subnet}"] });
  const output = synthEks({
    cluster,
    name: "${var.name}",
    labels: { a: "${var.a}" },
    tags: { "${k}": "${var.a} %{ if x }" },
  });
  expect(output.group).toMatchObject({
    cluster_name: '${lookup(var.names, "a}")}-eks',
    subnet_ids: ["${var.subnet}"],
    node_group_name_prefix: "${var.name}-",
    labels: { a: "${var.a}" },
    tags: { "$${k}": "$${var.a} %%{ if x }" },
  });
  expect(output.one("aws_iam_role").name_prefix).toBe("${substr(var.name, 0, 36)}-");
});

test("sees a number token that was put in a string", () => {
  const { group } = synthEks((stack) => ({ labels: { size: `n${variable(stack, "size").numberValue}` } }));
  expect(group.labels).toEqual({ size: "n${var.size}" });
});
