import { TerraformProvider, TerraformStack, Tokenization } from "cdktf";
import { Construct } from "constructs";
import { globalIdOf, identityOf } from "../cluster/identity";
import { Data, tokensIn } from "../core/data";
import { FluxSpec } from "./spec";

// Outside Azure, the Helm provider decides where Flux goes, whatever the Cluster is called.

/** A string that is equal for the configurations of a stack that go to one cluster. */
export function destinationOf(construct: Construct, spec: FluxSpec): string {
  return spec.isAzure ? identityOf(construct, spec.cluster) : `helm ${helmProviderOf(construct, spec)?.alias ?? ""}`;
}

/** What shows that another stack goes to the same cluster, if it has the same: surely, or only perhaps. */
export function signsOf(construct: Construct, spec: FluxSpec): { sure: unknown[]; likely: unknown[] } {
  const { cluster } = spec;
  const ids = "id" in cluster ? [globalIdOf(cluster) ?? attributeBehind(cluster.id), cluster] : [];
  const helm = spec.isAzure ? undefined : helmProviderOf(construct, spec);
  const connection = helm && (helm.toTerraform() as { provider: Record<string, Data[]> }).provider.helm[0].kubernetes;
  const text = JSON.stringify(connection ?? {});
  const isLiteral = text !== "{}" && tokensIn(connection).length === 0 && !text.includes("${");
  // One name may be in two accounts, and a provider with no settings reads them from each deploy's environment.
  const name =
    cluster.platform === "eks" ? [cluster, text === "{}" && JSON.stringify([cluster.name, cluster.region])] : [];
  const isAmbient = cluster.platform === "kubernetes" && text === "{}";
  return {
    sure: [...ids, isLiteral && text].filter(Boolean),
    likely: isLiteral ? [] : [...name, isAmbient && text].filter(Boolean),
  };
}

export function helmProviderOf(construct: Construct, { cluster }: FluxSpec): TerraformProvider | undefined {
  return (
    cluster.helmProvider ??
    TerraformStack.of(construct)
      .allProviders()
      .find(({ terraformResourceType }) => terraformResourceType === "helm")
  );
}

/** The stack and the attribute that a token is a plain reference to. */
function attributeBehind(token: string): string | undefined {
  const { length, firstToken } = Tokenization.reverseString(token);
  const { originStack, identifier } = (firstToken ?? {}) as { originStack?: TerraformStack; identifier?: string };
  return length === 1 && originStack && identifier ? `${originStack.node.path} ${identifier}` : undefined;
}
