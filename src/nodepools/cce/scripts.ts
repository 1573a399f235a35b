import { createHash } from "node:crypto";
import { stringExpression } from "../../core/expression";
import { Guard, ownArgument } from "../../core/lifecycle";
import { toBase64 } from "../../core/text";
import { isToken } from "../../core/tokens";
import { CceNodePoolOptions } from "./options";

const SCRIPTS = [
  ["extend_params[0].preinstall", "preInstallScript"],
  ["extend_params[0].postinstall", "postInstallScript"],
] as const;

// The provider plans a script as its SHA-1 and reads it back in base64, so no plan is empty unless it is ignored.

/** Once the block is written, even a script that is not there comes back as "" and is planned as a hash. */
export function unsetScripts(cce: CceNodePoolOptions): string[] {
  return SCRIPTS.filter(([, prop]) => !cce[prop]).map(([argument]) => argument);
}

/** Each fails the plan if the pool has the script in neither form. */
export function scriptGuards(cce: CceNodePoolOptions): Guard[] {
  return SCRIPTS.flatMap(([argument, prop]) => {
    const script = cce[prop];
    if (!script || cce.updateInstallScripts) return [];
    const forms = [sha1(script), toBase64(script)].map(sha1);
    return {
      argument,
      condition: stringExpression`contains(${forms}, sha1(try(coalesce(${ownArgument(argument)}), "")))`,
      errorMessage: `The running pool has another cce.${prop}. Set cce.updateInstallScripts for one apply to send yours. Only new nodes run it.`,
    };
  });
}

function sha1(text: string): string {
  return isToken(text) ? stringExpression`sha1(${text})` : createHash("sha1").update(text).digest("hex");
}
