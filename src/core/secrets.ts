import { TerraformElement, TerraformLocal, TerraformStack, TerraformVariable } from "cdktf";
import { IConstruct } from "constructs";
import { DependencyGraph } from "./dependencies";
import { stringExpression } from "./expression";
import { StackSurvey } from "./stack-survey";
import { isToken, resolvedText } from "./tokens";

/** `unknown` is for attributes: only their provider knows which of them it marks. */
export type Sensitivity = "sensitive" | "unknown" | "plain";

const MARKED = /(?<!\w)sensitive\(/;
const SECRET_ATTRIBUTE = /\brandom_password\.|\b[a-z]+_\w+\.[\w-]+\.\w*(password|secret|private_key|token)/;
const FROM_OTHER_STACK = /\.outputs\.cross-stack-output-var([\w-]+)/g;

/** Marks a secret that is a token. One that came from another stack has lost the mark that it had. */
export function sensitive(secret: string): string {
  return isToken(secret) ? stringExpression`sensitive(${secret})` : secret;
}

/** Whether Terraform will take a token for a secret, as far as the stack shows. */
export function sensitivityOf(token: unknown, scope: IConstruct, survey: StackSurvey): Sensitivity {
  const graph = DependencyGraph.of(survey);
  const sources = new Set<TerraformElement>(graph.referredBy(scope, token));
  let text = resolvedText(scope, token);
  for (const source of sources) {
    if (!(source instanceof TerraformLocal)) continue;
    text += resolvedText(source, source.toTerraform());
    for (const next of graph.referredBy(source, source.toTerraform())) sources.add(next);
  }
  const isMarked = MARKED.test(text) || SECRET_ATTRIBUTE.test(text) || [...sources].some(isSensitiveVariable);
  if (isMarked || hasSecretOfOtherStack(text, scope)) return "sensitive";

  const variables = [...sources].filter((source) => source instanceof TerraformVariable);
  const declared = variables.map(({ friendlyUniqueId }) => `var.${friendlyUniqueId}`);
  const hasAttribute = [...sources].some(
    (source) => !(source instanceof TerraformLocal || source instanceof TerraformVariable),
  );
  const hasStranger = (text.match(/\b(var|data\.terraform_remote_state)\.[\w-]+/g) ?? []).some(
    (address) => !declared.includes(address),
  );
  return hasAttribute || hasStranger ? "unknown" : "plain";
}

function isSensitiveVariable(construct: IConstruct): construct is TerraformVariable {
  return construct instanceof TerraformVariable && construct.sensitive === true;
}

function hasSecretOfOtherStack(text: string, scope: IConstruct): boolean {
  const names = Array.from(text.matchAll(FROM_OTHER_STACK), ([, name]) => name);
  if (names.length === 0) return false;
  return TerraformStack.of(scope)
    .dependencies.flatMap((stack) => stack.node.findAll().filter(isSensitiveVariable))
    .some(({ friendlyUniqueId }) => names.includes(friendlyUniqueId));
}
