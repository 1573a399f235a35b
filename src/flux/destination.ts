import { TerraformProvider, TerraformStack, Tokenization } from "cdktf";
import { Construct } from "constructs";
import { globalIdOf, identityOf } from "../cluster/identity";
import { Data, holdsToken } from "../core/data";
import { isInTree, providersOfKind, StackSurvey } from "../core/stack-survey";
import { FluxSpec } from "./spec";

// Outside Azure, the Helm provider decides where Flux goes, whatever the Cluster is called.

export interface Destination {
  /** Equal for the configurations of a stack that go to one cluster. */
  readonly id: string;
  /** Whether the stack has no Helm provider yet, so that it is wherever the only one will point. */
  readonly isUnplaced: boolean;
}

const helmByStack = new WeakMap<TerraformStack, TerraformProvider | undefined>();

export function destinationOf(construct: Construct, { cluster, isAzure }: FluxSpec): Destination {
  if (isAzure) return { id: identityOf(construct, cluster), isUnplaced: false };
  const helm = cluster.helmProvider ?? firstHelmProvider(TerraformStack.of(construct));
  return { id: `helm ${helm?.alias ?? ""}`, isUnplaced: !helm };
}

/** Kept once found, as the search walks the whole stack. */
function firstHelmProvider(stack: TerraformStack): TerraformProvider | undefined {
  const known = helmByStack.get(stack);
  const helm = known && isInTree(known) ? known : providersOfKind({ providers: stack.allProviders() }, "helm").at(0);
  helmByStack.set(stack, helm);
  return helm;
}

/** What shows that another stack goes to the same cluster, if it has the same: surely, or only perhaps. */
export function signsOf(spec: FluxSpec, survey: StackSurvey): { sure: unknown[]; likely: unknown[] } {
  const { cluster } = spec;
  const ids = "id" in cluster ? [globalIdOf(cluster) ?? attributeBehind(cluster.id), cluster] : [];
  const helm = spec.isAzure ? undefined : (cluster.helmProvider ?? providersOfKind(survey, "helm").at(0));
  const connection = helm && (helm.toTerraform() as { provider: Record<string, Data[]> }).provider.helm[0].kubernetes;
  const text = JSON.stringify(connection ?? {});
  const isLiteral = text !== "{}" && !holdsToken(connection) && !text.includes("${");
  // One name may be in two accounts, and a provider with no settings reads them from each deploy's environment.
  const name =
    cluster.platform === "eks" ? [cluster, text === "{}" && JSON.stringify([cluster.name, cluster.region])] : [];
  const isAmbient = cluster.platform === "kubernetes" && text === "{}";
  return {
    sure: [...ids, isLiteral && text].filter(Boolean),
    likely: isLiteral ? [] : [...name, isAmbient && text].filter(Boolean),
  };
}

/** The stack and the attribute that a token is a plain reference to. */
function attributeBehind(token: string): string | undefined {
  const { length, firstToken } = Tokenization.reverseString(token);
  const { originStack, identifier } = (firstToken ?? {}) as { originStack?: TerraformStack; identifier?: string };
  return length === 1 && originStack && identifier ? `${originStack.node.path} ${identifier}` : undefined;
}
