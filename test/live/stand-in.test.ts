import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TerraformStack, TerraformVariable } from "cdktf";
import * as fc from "fast-check";
import { FULL_AKS, FULL_EKS } from "../support/full-props";
import { addPool } from "../support/synth";
import { Body, bodyOf } from "./lab/agreement/body";
import { Case, casesFrom, UNKNOWN_VARIABLE } from "./lab/agreement/edits";
import { disagreements, tally, Trial, Verdict, verdictsOn } from "./lab/agreement/verdicts";
import { HAS_NEWEST_PROVIDERS } from "./lab/newer-arguments";
import { withProviders } from "./lab/offline-providers";
import { LAB } from "./lab/programs";
import { startStandIns } from "./lab/stand-in";
import { Constraints, fieldsOf } from "./lab/stand-in/fields";
import { Model } from "./lab/stand-in/model";
import { mapValues, pick, Values } from "./lab/stand-in/values";
import { FORMATS, Terraform } from "./lab/terraform";

// The stand-in is the only judge of ROSA and CCE output. Here it serves two providers that we do have, and must agree
// with them.

const SEED = Number(process.env.SEED ?? 4);
const CASES_OF_A_KIND = Number(process.env.CASES_OF_A_KIND ?? 25);

const excluding = (...paths: string[]): Constraints =>
  Object.fromEntries(
    paths.map((path) => [path.replace(".0.", ".*."), { conflicts_with: paths.filter((other) => other !== path) }]),
  );
const exactlyOne = (...paths: string[]): Constraints =>
  Object.fromEntries(paths.map((path) => [path.replace(".0.", ".*."), { exactly_one_of: paths }]));

/** What the providers declare about the arguments that the edits reach, and no schema shows. */
const CONSTRAINTS: Record<string, Constraints> = {
  aws_eks_node_group: {
    ...excluding("node_group_name", "node_group_name_prefix"),
    ...excluding("launch_template.0.id", "launch_template.0.name"),
    ...exactlyOne("update_config.0.max_unavailable", "update_config.0.max_unavailable_percentage"),
  },
  aws_launch_template: {
    ...excluding("name", "name_prefix"),
    ...excluding("default_version", "update_default_version"),
    ...excluding("security_group_names", "vpc_security_group_ids"),
  },
  aws_iam_role: excluding("name", "name_prefix"),
  aws_iam_role_policy: excluding("name", "name_prefix"),
  azurerm_kubernetes_cluster_node_pool: {
    ...(HAS_NEWEST_PROVIDERS ? excluding : exactlyOne)(
      "upgrade_settings.0.max_surge",
      "upgrade_settings.0.max_unavailable",
    ),
    node_public_ip_prefix_id: { required_with: ["node_public_ip_enabled"] },
  },
};

const SAMPLES: Body = {
  attributes: {
    node_group_name: "web",
    node_group_name_prefix: "web-",
    name: "web",
    name_prefix: "web-",
    max_unavailable_percentage: 10,
    security_group_names: ["web"],
    tags: { team: "web" },
  },
  blocks: {},
};

function pools(stack: TerraformStack): void {
  withProviders(stack);
  new TerraformVariable(stack, UNKNOWN_VARIABLE, {});
  for (const [id, props] of Object.entries(FULL_EKS)) addPool(stack, "eks", props, `eks-${id}`);
  for (const [id, props] of Object.entries(FULL_AKS)) {
    // The newest azurerm warns of this argument's name, and the trials must start from no complaint.
    const quiet = HAS_NEWEST_PROVIDERS &&
      props.kubelet && { kubelet: { ...props.kubelet, containerLogMaxFiles: undefined } };
    addPool(stack, "aks", { ...props, ...quiet }, `aks-${id}`);
  }
}

/** The real schemas, cut down to the types that a configuration uses. */
async function modelsFor(terraform: Terraform, config: Values): Promise<Model[]> {
  const { stdout } = await terraform.run(["providers", "schema", "-json"]);
  const used = (schemas: Values, types: Values = {}) =>
    pick(
      schemas,
      Object.keys(types).filter((type) => type in schemas),
    );
  return Object.entries<any>(JSON.parse(stdout).provider_schemas)
    .filter(([source]) => source.startsWith(`${LAB.registry}/`))
    .map(([source, schema]) => ({
      source,
      dialect: "sdk",
      schema: {
        provider: schema.provider,
        resource_schemas: used(schema.resource_schemas, config.resource),
        data_source_schemas: used(schema.data_source_schemas, config.data),
      },
      constraints: { resources: mapValues(CONSTRAINTS, (constraints) => ({ arguments: constraints })) },
    }));
}

function drawTrials(models: Model[], config: Values): Trial[] {
  const byKind: Record<string, Case[]> = {};
  for (const [type, { block }] of models.flatMap(({ schema }) => Object.entries<any>(schema.resource_schemas))) {
    const fields = fieldsOf(block, CONSTRAINTS[type]);
    for (const [name, json] of Object.entries<Values>(config.resource[type])) {
      const cases = casesFrom({ type, name, fields, body: bodyOf(fields, json) }, SAMPLES);
      for (const one of cases) (byKind[one.kind] ??= []).push(one);
    }
  }
  return Object.values(byKind)
    .flatMap((cases) => {
      const count = Math.min(cases.length, CASES_OF_A_KIND);
      const drawn = fc.noBias(fc.shuffledSubarray(cases, { minLength: count, maxLength: count }));
      return fc.sample(drawn, { seed: SEED, numRuns: 1 })[0];
    })
    .flatMap((one) => FORMATS.map((format) => ({ ...one, format })));
}

let trials: Trial[];
let real: Verdict[];
let standIn: Verdict[];

beforeAll(async () => {
  const withReal = Terraform.inScratch().synth(pools);
  const config = JSON.parse(readFileSync(join(withReal.folder, "cdk.tf.json"), "utf8"));
  const models = await modelsFor(withReal, config);
  trials = drawTrials(models, config);
  const clouds = await startStandIns(models);
  const withStandIn = Terraform.inScratch(clouds.env).synth(pools);
  [real, standIn] = await Promise.all([verdictsOn(withReal, trials), verdictsOn(withStandIn, trials)]).finally(
    clouds.stop,
  );

  const rows = Object.entries(tally(trials, real)).map(
    ([kind, { accepted, warned, refused }]) => `${kind}: ${accepted} accepted, ${warned} warned, ${refused} refused`,
  );
  console.log(
    [`${trials.length} trials, ${disagreements(trials, real, standIn).length} disagreements`, ...rows].join("\n"),
  );
});

test("the stand-in's verdict on each edit of the EKS and AKS output is the real provider's", () => {
  expect(disagreements(trials, real, standIn)).toEqual([]);
});

test("both verdicts are common", () => {
  const { accepted, refused } = tally(trials, standIn).all;
  expect(Math.min(accepted, refused)).toBeGreaterThan(trials.length / 4);
});

test.each([
  "unknown argument",
  "required argument missing",
  "required block missing",
  "wrong type",
  "attribute as block",
  "too many blocks",
  "computed field set",
  "conflicting arguments",
  "reference that does not exist",
])("no error hides another: every trial of the kind '%s' is refused", (kind) => {
  expect(tally(trials, standIn)[kind]).toMatchObject({ accepted: 0, warned: 0 });
});

test("a block given as an attribute is refused in HCL, while JSON writes both alike", () => {
  const outcomes = trials.flatMap(({ kind, format }, index) =>
    kind === "block as attribute" ? [`${format} ${standIn[index].outcome}`] : [],
  );
  expect(new Set(outcomes)).toEqual(new Set(["hcl refused", "json accepted"]));
});

test.each(["unbroken", "value as text", "computed field null"])("every trial of the kind '%s' is accepted", (kind) => {
  expect(tally(trials, standIn)[kind]).toMatchObject({ warned: 0, refused: 0 });
});
