import { createHash } from "node:crypto";
import { stringExpression } from "../../core/expression";
import { Guard } from "../../core/lifecycle";
import { toBase64 } from "../../core/text";
import { isToken } from "../../core/tokens";
import { CceNodePoolOptions } from "./options";

/**
 * The provider plans a script as its SHA-1 and reads it back in base64, so no plan is empty unless it is ignored.
 * Each guard then fails the plan if the pool has the script in neither form.
 */
export function scriptGuards({
  preInstallScript,
  postInstallScript,
  updateInstallScripts,
}: CceNodePoolOptions): Guard[] {
  if (updateInstallScripts) return [];
  const scripts = [
    ["preinstall", "preInstallScript", preInstallScript],
    ["postinstall", "postInstallScript", postInstallScript],
  ];
  return scripts.flatMap(([name, prop, script]) => {
    if (!script) return [];
    const forms = [sha1(script), toBase64(script)].map(sha1);
    const held = stringExpression`sha1(try(coalesce(self.extend_params[0][${name}]), ""))`;
    return {
      argument: `extend_params[0].${name}`,
      condition: stringExpression`contains(${forms}, ${held})`,
      errorMessage: `The running pool has another cce.${prop}. Set cce.updateInstallScripts for one apply to send yours. Only new nodes run it.`,
    };
  });
}

function sha1(text: string): string {
  return isToken(text) ? stringExpression`sha1(${text})` : createHash("sha1").update(text).digest("hex");
}
