import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./lab/programs";
import { StandIns, startStandIns } from "./lab/stand-in";
import { Terraform } from "./lab/terraform";

// Controls: a test that passes against the stand-ins means something only if each modelled trap does bite.

const REQUIRED_PROVIDERS = `terraform {
  required_providers {
    rhcs        = { source = "terraform-redhat/rhcs", version = "~> 1.7.7" }
    huaweicloud = { source = "huaweicloud/huaweicloud", version = "~> 1.97.0" }
  }
}`;

let clouds: StandIns;
let terraform: Terraform;
beforeAll(async () => (clouds = await startStandIns()));
afterAll(() => clouds.stop());
beforeEach(() => {
  clouds.store.clear();
  terraform = new Terraform(scratch(), clouds.env);
});

function write(...blocks: string[]): Terraform {
  writeFileSync(join(terraform.folder, "cdk.tf"), [REQUIRED_PROVIDERS, ...blocks].join("\n"));
  return terraform;
}

/** Arguments are HCL by name. A name that ends in `{}` is a block. */
function block(header: string, body: Record<string, unknown>): string {
  const lines = Object.entries(body).map(([name, value]) =>
    name.endsWith("{}") ? `${name.slice(0, -2)} {\n${value}\n}` : `${name} = ${value}`,
  );
  return `${header} {\n${lines.join("\n")}\n}`;
}

/** The errors of an apply, in one text. */
async function applyErrors(): Promise<string> {
  const { stderr } = await terraform.run(["apply", "-auto-approve", "-no-color"], [1]);
  expect(stderr).not.toContain("the stand-in failed");
  return stderr.replace(/\s+/g, " ");
}

async function outputValue(name: string): Promise<any> {
  return (await terraform.outputs())[name].value;
}

describe("rhcs", () => {
  const POOL = "rhcs_hcp_machine_pool";
  const pool = (name: string, more: object = {}, id = name) =>
    block(`resource "${POOL}" "${id}"`, {
      cluster: '"prod"',
      name: `"${name}"`,
      subnet_id: '"subnet-1"',
      replicas: 2,
      auto_repair: true,
      autoscaling: "{ enabled = false }",
      aws_node_pool: '{ instance_type = "m5.xlarge" }',
      ...more,
    });
  const tuning = block('resource "rhcs_tuning_config" "sysctls"', {
    cluster: '"prod"',
    name: '"sysctls"',
    spec: "jsonencode({ profile = [] })",
  });
  const seedPool = (name: string) =>
    clouds.seed(POOL, {
      cluster: "prod",
      name,
      subnet_id: "subnet-1",
      replicas: 2,
      aws_node_pool: { instance_type: "m5.xlarge" },
    });

  test("validation refuses what the provider's validators do, and skips unknown values", async () => {
    const groups = JSON.stringify([..."abcdefghijk"]);
    const found = await write(
      'variable "later" {}',
      pool("unknown", { labels: "var.later", autoscaling: "{ enabled = true, min_replicas = var.later }" }),
      pool("empty", { labels: "{}", taints: "[]" }),
      pool("both", { autoscaling: "{ enabled = true, min_replicas = 1, max_replicas = 2 }" }),
      pool("effect", { taints: '[{ key = "a", value = "", schedule_type = "NO_SCHEDULE" }]' }),
      pool("groups", { aws_node_pool: `{ instance_type = "m5.xlarge", additional_security_group_ids = ${groups} }` }),
      pool("zone", { availability_zone: '"us-east-1a"' }),
      pool("block", { "taints{}": "" }),
    ).validate();
    const refused = found.map((line) => /rhcs_hcp_machine_pool(?:\.|" ")(\w+)/.exec(line)![1]);
    expect([...new Set(refused)].sort()).toEqual(["block", "both", "effect", "empty", "groups", "zone"]);
  });

  // Terraform finds this at validate, and OpenTofu only later.
  test("an object cannot be read as a list", async () => {
    const { stderr } = await write(
      pool("web"),
      pool("path", { replicas: `${POOL}.web.status[0].current_replicas` }),
    ).run(["apply", "-auto-approve", "-no-color"], [1]);
    expect(stderr).toContain("Invalid index");
  });

  test("a pool settles, shows drift, and plans a fixed field as an update that fails at apply", async () => {
    const lookup = block(`data "${POOL}" "web"`, { cluster: '"prod"', name: `${POOL}.web.id` });
    await write(pool("web", { replicas: 0 }), lookup, `output "web" { value = data.${POOL}.web }`).apply();
    expect(await outputValue("web")).toMatchObject({ status: null, version: null, aws_node_pool: { disk_size: 300 } });
    await terraform.expectEmptyPlan();

    clouds.store.one(POOL).replicas = 5;
    await terraform.apply();
    expect(clouds.store.one(POOL).replicas).toBe(0);

    write(pool("web", { aws_node_pool: '{ instance_type = "m5.2xlarge" }' }));
    expect((await terraform.plan()).changes).toEqual({ [`${POOL}.web`]: "update" });
    expect(await applyErrors()).toContain("instance_type cannot be changed");
    expect(clouds.log).toEqual([`create ${POOL} web`, `update ${POOL} web`]);
  });

  test("names and attached configs are checked at apply, and a default pool is taken over", async () => {
    ["taken", "workers-0"].forEach(seedPool);
    write(
      ...["taken", "sixteen-letters0", "workers"].map((name) => pool(name)),
      pool("workers-0", { replicas: 3 }),
      pool("tuned", { tuning_configs: '["none"]' }),
      pool("limited", { kubelet_configs: '"none"' }),
    );
    const errors = await applyErrors();
    expect(errors).toContain('"taken" already exists');
    expect(errors).toContain("more than 15 characters");
    expect(errors).toContain('"workers" was deleted');
    expect(errors).toContain('rhcs_tuning_config "none" does not exist');
    expect(errors).toContain('rhcs_kubeletconfig "none" does not exist');
    expect(clouds.log).toEqual([`update ${POOL} workers-0`]);
    expect(clouds.store.one(POOL, { name: "workers-0" }).replicas).toBe(3);
  });

  test("a tuning config in use cannot go, and a null list does not detach it", async () => {
    const tuned = pool("web", { tuning_configs: "[rhcs_tuning_config.sysctls.name]" });
    await write(tuning, tuned).apply();
    write(pool("web", { tuning_configs: "[]" }));
    expect(await applyErrors()).toContain('"sysctls" is in use');
    write(tuning, pool("web"));
    expect(await applyErrors()).toContain("inconsistent result");

    await write(tuning, tuned).apply();
    clouds.log.length = 0;
    await terraform.apply("-destroy");
    expect(clouds.log).toEqual([`delete ${POOL} web`, "delete rhcs_tuning_config sysctls"]);
  });

  test("a pool is imported by cluster and name, with a comma", async () => {
    seedPool("web");
    const importing = (id: string) => write(pool("web"), block("import", { to: `${POOL}.web`, id: `"${id}"` }));
    await expect(importing("prod/web").plan()).rejects.toThrow("<cluster>,<id>");
    await importing("prod,web").apply();
    await terraform.expectEmptyPlan();
    expect(clouds.store.all(POOL)).toHaveLength(1);
  });
});

describe("huaweicloud", () => {
  const POOL = "huaweicloud_cce_node_pool";
  const resource = (type: string, id: string, body: object) =>
    block(`resource "huaweicloud_cce_${type}" "${id}"`, {
      ...(type !== "cluster" && { cluster_id: '"prod"' }),
      ...body,
    });
  const machine = { flavor_id: '"s6.large.2"', key_pair: '"ops"', "root_volume{}": 'size = 50\nvolumetype = "SSD"' };
  const pool = (id: string, more: object = {}) =>
    resource("node_pool", id, { ...machine, name: `"${id}"`, initial_node_count: 2, ...more });
  const cluster = (name: string, more: object = {}) =>
    resource("cluster", name, {
      name: `"${name}"`,
      flavor_id: '"cce.s1.small"',
      vpc_id: '"vpc"',
      subnet_id: '"subnet"',
      container_network_type: '"overlay_l2"',
      ...more,
    });

  test("validation follows the constraints, beside a real provider from the mirror", async () => {
    const found = await write(
      'variable "later" {}',
      'resource "kubernetes_namespace_v1" "real" {\nmetadata {}\n}',
      pool("unknown", { password: "var.later", runtime: "var.later" }),
      cluster("anycase", { delete_evs: '"TRY"' }),
      pool("both", { password: '"secret"' }),
      pool("neither", { key_pair: null }),
      pool("half", { initial_node_count: 1.5 }),
      pool("period", { period: 1 }),
      pool("long", { period: 10, period_unit: '"month"' }),
      pool("runtime", { runtime: '"Docker"' }),
      pool("conflict", { max_pods: 20, "extend_params{}": "max_pods = 20" }),
      cluster("eip", { eip: '"an-id"' }),
      cluster("deprecated", { billing_mode: 0 }),
    ).validate();
    const flagged = found.map((line) => /huaweicloud_cce_\w+(?:\.|" ")(\w+)/.exec(line)![1]);
    expect(new Set(flagged)).toEqual(
      new Set(["both", "neither", "half", "period", "long", "runtime", "conflict", "eip", "deprecated"]),
    );
  });

  test("a new count is ignored by default, and a fixed argument fails the plan unless it may replace", async () => {
    const fixedSize = { ignore_initial_node_count: false };
    await write(pool("auto"), pool("fixed", fixedSize)).apply();
    write(pool("auto", { initial_node_count: 3 }), pool("fixed", { ...fixedSize, initial_node_count: 3 }));
    expect((await terraform.plan()).changes).toEqual({ [`${POOL}.fixed`]: "update" });

    const larger = [pool("auto", { flavor_id: '"s6.xlarge.2"' }), pool("fixed", fixedSize)];
    await expect(write(...larger).plan()).rejects.toThrow("flavor_id can't be updated");
    clouds.log.length = 0;
    await write(...larger, 'provider "huaweicloud" { enable_force_new = true }').apply();
    expect(clouds.log).toEqual([`delete ${POOL} auto`, `create ${POOL} auto`]);
  });

  test("a script is planned as a hash and read as base64, so only one that is given in base64 settles", async () => {
    const { values } = await write(
      pool("loud", { "extend_params{}": 'preinstall = "echo hi"' }),
      pool("scriptless", { "extend_params{}": "max_pods = 20" }),
      pool("quiet", { "extend_params{}": 'preinstall = base64encode("echo hi")' }),
    ).plan();
    expect(values[`${POOL}.loud`].extend_params[0].preinstall).toBe(createHash("sha1").update("echo hi").digest("hex"));
    await terraform.applyPlan();
    expect(clouds.store.one(POOL, { name: "loud" }).extend_params[0].preinstall).toBe(btoa("echo hi"));
    expect((await terraform.plan()).changes).toEqual({ [`${POOL}.loud`]: "update" });
  });

  test("what Kubernetes adds to a namespace, or rewrites in a claim, plans a replacement", async () => {
    const claim = (id: string, storage: string) =>
      resource("pvc", id, {
        name: `"${id}"`,
        namespace: '"default"',
        access_modes: '["ReadWriteOnce"]',
        storage_class_name: '"csi-disk"',
        storage: `"${storage}"`,
      });
    await write(
      resource("namespace", "bare", { name: '"bare"' }),
      resource("namespace", "short", { name: '"short"', labels: '{ team = "web" }' }),
      resource("namespace", "whole", { name: '"whole"', labels: '{ "kubernetes.io/metadata.name" = "whole" }' }),
      claim("canonical", "1536Mi"),
      claim("rewritten", "1024Mi"),
    ).apply();
    expect((await terraform.plan()).changes).toEqual({
      "huaweicloud_cce_namespace.short": "delete,create",
      "huaweicloud_cce_pvc.rewritten": "delete,create",
    });
  });

  test("the lookups answer from the store, an alias keeps its settings, and an add-on is imported", async () => {
    clouds.seed("huaweicloud_cce_addon_template", { name: "coredns", version: "1.0.0", spec: { basic: { a: 1 } } });
    const addon = clouds.seed("huaweicloud_cce_addon", { cluster_id: "prod", template_name: "coredns" });
    clouds.seed("huaweicloud_cce_node", { cluster_id: "prod", name: "one" });
    clouds.seed(POOL, { cluster_id: "prod", name: "web", initial_node_count: 4 });
    const lookups = {
      cluster: { id: "huaweicloud_cce_cluster.public.id" },
      clusters: { cluster_id: "huaweicloud_cce_cluster.private.id" },
      node: { cluster_id: '"prod"', name: '"one"' },
      nodes: { cluster_id: '"prod"' },
      node_pool: { cluster_id: '"prod"', name: '"web"' },
      addon_template: { cluster_id: '"prod"', name: '"coredns"', version: '"1.0.0"' },
    };
    const answers = Object.keys(lookups).map((type) => `${type} = data.huaweicloud_cce_${type}.it`);
    await write(
      block('provider "huaweicloud"', { region: '"ap-southeast-1"', default_tags: '{ owner = "platform" }' }),
      block('provider "huaweicloud"', { region: '"la-south-2"', alias: '"far"' }),
      cluster("public", { eip: '"203.0.113.7"' }),
      cluster("private", { provider: "huaweicloud.far" }),
      resource("addon", "dns", { template_name: '"coredns"' }),
      block("import", { to: "huaweicloud_cce_addon.dns", id: `"prod/${addon.id}"` }),
      ...Object.entries(lookups).map(([type, body]) => block(`data "huaweicloud_cce_${type}" "it"`, body)),
      `output "found" { value = { ${answers.join(", ")} } }`,
    ).apply();

    const authority = btoa("authority of public");
    expect(await outputValue("found")).toMatchObject({
      cluster: {
        certificate_clusters: [
          { name: "internalCluster", certificate_authority_data: authority },
          { name: "externalCluster", certificate_authority_data: "", server: "https://203.0.113.7:5443" },
          { name: "externalClusterTLSVerify", certificate_authority_data: authority },
        ],
        certificate_users: [{ client_key_data: btoa("key of public") }],
        kube_config_raw: expect.stringContaining(btoa("key of public")),
      },
      clusters: { clusters: [{ name: "private", certificate_clusters: [{ name: "internalCluster" }] }] },
      node: { status: "Active" },
      nodes: { nodes: [{ name: "one" }] },
      node_pool: { current_node_count: 4 },
      addon_template: { spec: '{"basic":{"a":1}}' },
    });
    const settingsOf = (name: string) => {
      const { region, tags } = clouds.store.one("huaweicloud_cce_cluster", { name });
      return [region, tags];
    };
    expect(settingsOf("public")).toEqual(["ap-southeast-1", { owner: "platform" }]);
    expect(settingsOf("private")).toEqual(["la-south-2", {}]);
    expect(clouds.store.all("huaweicloud_cce_addon")).toHaveLength(1);
    expect((await terraform.plan()).changes).toEqual({});
  });
});
