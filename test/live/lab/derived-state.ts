import { randomUUID } from "node:crypto";
import { Terraform } from "./terraform";

// An apply of hundreds of pools takes minutes. This makes the state that it would leave from the plan to create them.

/** What the cloud gives an attribute that the plan leaves open. Nothing is for an empty value. */
export type Cloud = (resource: any, path: string) => unknown;

/** The schema of each resource type. */
export async function resourceSchemas(terraform: Terraform): Promise<Record<string, any>> {
  const { stdout } = await terraform.run(["providers", "schema", "-json"]);
  const providers = Object.values<any>(JSON.parse(stdout).provider_schemas);
  return Object.assign({}, ...providers.map((provider) => provider.resource_schemas));
}

/** What `terraform show -json` gives for a plan that reads nothing from the cloud. */
export async function planText(terraform: Terraform, ...args: string[]): Promise<string> {
  await terraform.run(["plan", "-no-color", "-refresh=false", "-out=saved.plan", ...args]);
  return (await terraform.run(["show", "-json", "saved.plan"])).stdout;
}

export function stateAfter(plan: any, schemas: Record<string, any>, cloud: Cloud, tainted: string[] = []): object {
  const created = new Map<string, any>(
    plan.resource_changes.filter(({ mode }: any) => mode === "managed").map((each: any) => [each.address, each]),
  );

  function attributesOf(resource: any): any {
    const { change, type, name, module_address: module } = resource;
    const follow = (reference: string) => {
      const [kind, label, attribute] = reference.split(".");
      const target = created.get([module, kind, label].filter(Boolean).join("."));
      return target && attributesOf(target)[attribute];
    };
    const fill = (block: any, values: any, unknown: any, written: any, parent: string): any => {
      const attributes = Object.entries<any>(block.attributes ?? {}).map(([key, attribute]) => {
        const { references: [reference] = [], constant_value: constant } = written?.[key] ?? {};
        const isOpen = unknown?.[key] === true;
        const value = isOpen
          ? ((reference ? follow(reference) : constant) ?? cloud(resource, parent + key))
          : values[key];
        return [key, value ?? (type.startsWith("helm_") ? null : zeroOf(attribute.type))];
      });
      const blocks = Object.entries<any>(block.block_types ?? {}).map(([key, { block: inner, nesting_mode }]) => {
        if (nesting_mode === "single") return [key, values[key]];
        const expressions = [written?.[key]].flat();
        const items: any[] = values[key] ?? cloud(resource, parent + key) ?? [];
        return [
          key,
          items.map((item, at) => fill(inner, item, unknown?.[key]?.[at], expressions[at], `${parent}${key}.`)),
        ];
      });
      return Object.fromEntries([...attributes, ...blocks]);
    };
    const { root_module: root } = plan.configuration;
    const { resources } = module ? root.module_calls[module.split(/[.[]/)[1]].module : root;
    const { expressions } = resources.find(({ address }: any) => address === `${type}.${name}`);
    return fill(schemas[type].block, change.after, change.after_unknown, expressions, "");
  }

  const resources = [...created.values()].map((resource) => ({
    module: resource.module_address,
    mode: "managed",
    type: resource.type,
    name: resource.name,
    provider: `provider["${resource.provider_name}"]`,
    instances: [
      {
        index_key: resource.index,
        status: tainted.includes(resource.address) ? "tainted" : undefined,
        schema_version: schemas[resource.type].version,
        attributes: attributesOf(resource),
      },
    ],
  }));
  return { version: 4, terraform_version: plan.terraform_version, serial: 1, lineage: randomUUID(), resources };
}

/** What aws and azurerm store, once they have read a resource, for what is not set. helm keeps null. */
function zeroOf(type: string | string[]): unknown {
  if (Array.isArray(type)) return type[0] === "map" ? {} : [];
  return { string: "", number: 0, bool: false }[type];
}
