import { CodeObject, Provider, ProviderKind } from "./nodes";

export const LIBRARY = "cdktf-managed-k8s";

/** The class of each provider, and the module that has it. */
export const PROVIDER_CLASSES: Readonly<Record<ProviderKind, { name: string; module: string }>> = {
  aws: { name: "AwsProvider", module: "@cdktf/provider-aws/lib/provider" },
  azurerm: { name: "AzurermProvider", module: "@cdktf/provider-azurerm/lib/provider" },
  helm: { name: "HelmProvider", module: "@cdktf/provider-helm/lib/provider" },
  huaweicloud: { name: "HuaweicloudProvider", module: LIBRARY },
  kubernetes: { name: "KubernetesProvider", module: "@cdktf/provider-kubernetes/lib/provider" },
  rhcs: { name: "RhcsProvider", module: LIBRARY },
};

export function keyOfProvider({ kind, settings }: Provider): string {
  return JSON.stringify([kind, settings]);
}

/** A provider as the stack declares it. */
export interface DeclaredProvider {
  readonly kind: ProviderKind;
  readonly id: string;
  readonly settings: CodeObject;
  /** Whether it is the only one of its kind, so that nothing needs to name it. */
  readonly isSole: boolean;
}

/** Each distinct provider by its key. All but the first of a kind get an alias. */
export function declareProviders(providers: readonly Provider[]): Map<string, DeclaredProvider> {
  const distinct = new Map(providers.map((provider) => [keyOfProvider(provider), provider]));
  return new Map(
    Array.from(distinct, ([key, provider]) => {
      const { kind, settings } = provider;
      const peers = [...distinct.values()].filter((other) => other.kind === kind);
      const alias = peers[0] === provider ? undefined : `${kind}${peers.indexOf(provider) + 1}`;
      return [key, { kind, id: alias ?? kind, settings: { ...settings, alias }, isSole: peers.length === 1 }];
    }),
  );
}
