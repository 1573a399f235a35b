import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TerraformResource, TerraformStack } from "cdktf";
import { ModuleKind, ScriptTarget, transpile } from "typescript";
import { ROOT } from "./lab/programs";
import { FORMATS, Terraform } from "./lab/terraform";

const [, recipe] = /```ts\n(\/\/ moved\.ts\n[^]*?)```/.exec(readFileSync(join(ROOT, "docs/compatibility.md"), "utf8"))!;
const exported: any = {};
new Function("require", "exports", transpile(recipe, { module: ModuleKind.CommonJS, target: ScriptTarget.ES2022 }))(
  require,
  exported,
);

const data = (stack: TerraformStack, id: string) =>
  new TerraformResource(stack, id, { terraformResourceType: "terraform_data" });

test.each(FORMATS)(
  "as %s, the manual's way to move an address plans nothing, beside a user's own move",
  async (format) => {
    const terraform = Terraform.inScratch().synth((stack) => ["ours", "theirs"].map((id) => data(stack, id)), format);
    await terraform.apply();
    const renamed = (hasBlock: boolean) => (stack: TerraformStack) => {
      const ours = data(stack, "ours2");
      if (hasBlock) new exported.Moved(ours, "terraform_data.ours");
      data(stack, "theirs2").moveFromId("terraform_data.theirs");
    };
    expect((await terraform.synth(renamed(false), format).plan()).changes).toEqual({
      "terraform_data.ours": "delete",
      "terraform_data.ours2": "create",
    });
    expect((await terraform.synth(renamed(true), format).plan()).changes).toEqual({});
  },
);
