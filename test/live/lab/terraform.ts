import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, LocalBackend, TerraformStack } from "cdktf";
import { stackOf } from "../../support/adopt";
import { LAB, pinned, run, scratch } from "./programs";

export type Format = "json" | "hcl";
export const FORMATS: Format[] = ["json", "hcl"];

export interface Plan {
  /** The actions on each resource that changes, by address: `"update"`, `"create,delete"`. */
  changes: Record<string, string>;
  /** The addresses that are imported. */
  imports: string[];
  /** The planned values of each resource, by address. */
  values: Record<string, any>;
  outputs: Record<string, any>;
}

/** Has the stack in a folder take these providers in the lab's versions, whatever its bindings pin. */
export function useLabProviders(folder: string, names: string[]): void {
  const providers = Object.entries(LAB.providers)
    .filter(([name]) => names.includes(name))
    .map(([name, version]) => [name, { source: name, version }]);
  const override = { terraform: { required_providers: Object.fromEntries(providers) } };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "lab_override.tf.json"), JSON.stringify(override));
}

/** Real Terraform or OpenTofu, in the folder of one synthesized stack. */
export class Terraform {
  /** For a stack that `synth` will write. */
  static inScratch(env?: Record<string, string>): Terraform {
    return new Terraform(join(scratch(), "stacks/prod"), env);
  }

  private isInitialized = false;

  constructor(
    readonly folder: string,
    private readonly env?: Record<string, string>,
  ) {}

  synth(build: (stack: TerraformStack) => void, format: Format = "json"): this {
    process.env.SYNTH_HCL_OUTPUT = String(format === "hcl");
    try {
      const app = new App({ outdir: join(this.folder, "../.."), stackTraces: false });
      const stack = new TerraformStack(app, "prod");
      new LocalBackend(stack, { path: "terraform.tfstate" });
      build(stack);
      app.synth();
    } finally {
      delete process.env.SYNTH_HCL_OUTPUT;
    }
    return this;
  }

  /** For what `managed-k8s import` printed. `adjust` points its providers at the lab. */
  synthCode(code: string, adjust?: (stack: TerraformStack) => void, folder?: string): this {
    const stack = stackOf(code.replace('(app, "adopted")', '(app, "prod")'), folder, join(this.folder, "../.."));
    new LocalBackend(stack, { path: "terraform.tfstate" });
    adjust?.(stack);
    App.of(stack).synth();
    return this;
  }

  setVariables(values: object): this {
    writeFileSync(join(this.folder, "terraform.tfvars.json"), JSON.stringify(values));
    return this;
  }

  /** `run` does this when it is needed. */
  async init(...args: string[]): Promise<this> {
    const config = readdirSync(this.folder).find((name) => name.startsWith("cdk.tf")) ?? "";
    const text = readFileSync(join(this.folder, config), "utf8");
    const used = Object.keys(LAB.providers).filter((name) => new RegExp(`source"? *[:=] "${name}"`).test(text));
    useLabProviders(this.folder, used);
    await run(pinned(LAB.program), ["init", "-no-color", ...args], { cwd: this.folder, env: this.env });
    this.isInitialized = true;
    return this;
  }

  async run(args: string[], allow?: number[]) {
    if (!this.isInitialized && !existsSync(join(this.folder, ".terraform"))) await this.init();
    return run(pinned(LAB.program), args, { cwd: this.folder, env: this.env, allow });
  }

  /** Errors and warnings alike. */
  async validate(): Promise<string[]> {
    const { diagnostics } = JSON.parse((await this.run(["validate", "-json"], [0, 1])).stdout);
    return diagnostics.map(
      (found: any) => `${found.address ?? found.snippet?.context}: ${found.summary} ${found.detail}`,
    );
  }

  async apply(...args: string[]): Promise<void> {
    await this.run(["apply", "-auto-approve", "-no-color", "-parallelism=20", ...args]);
  }

  /** Applies what `plan` last showed. */
  applyPlan(): Promise<void> {
    return this.apply("saved.plan");
  }

  async plan(...args: string[]): Promise<Plan> {
    await this.run(["plan", "-no-color", "-parallelism=20", "-out=saved.plan", ...args]);
    const plan = JSON.parse((await this.run(["show", "-json", "saved.plan"])).stdout);
    const all: any[] = (plan.resource_changes ?? []).filter(({ mode }: any) => mode === "managed");
    return {
      changes: Object.fromEntries(
        all.map(({ address, change }) => [address, change.actions.join()]).filter(([, actions]) => actions !== "no-op"),
      ),
      imports: all.filter(({ change }) => change.importing).map(({ address }) => address),
      values: Object.fromEntries(all.map(({ address, change }) => [address, change.after])),
      outputs: Object.fromEntries(
        Object.entries<any>(plan.output_changes ?? {}).map(([name, { after }]) => [name, after]),
      ),
    };
  }

  async outputs(): Promise<Record<string, { value: any; sensitive: boolean }>> {
    return JSON.parse((await this.run(["output", "-json"])).stdout);
  }

  /** Fails, with the plan as the message, unless it is empty. */
  async expectEmptyPlan(): Promise<void> {
    const { status, stdout } = await this.run(["plan", "-no-color", "-parallelism=20", "-detailed-exitcode"], [0, 2]);
    expect(status === 0 ? "" : stdout.replace(/^.*?will perform/s, "")).toBe("");
  }
}

/** A plan's entries without the hash in each address: `aws_eks_node_group.web`. */
export function withoutHashes<T>(byAddress: Record<string, T>): Record<string, T> {
  return Object.fromEntries(
    Object.entries(byAddress).map(([address, value]) => [address.replace(/_[0-9A-F]{8}$/, ""), value]),
  );
}
