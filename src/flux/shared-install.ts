import { dependable, TerraformProvider, TerraformResource, TerraformStack } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { globalIdOf, identityOf } from "../cluster/identity";
import { Data, isPlainObject, sortKeys, tokensIn } from "../core/data";
import { DependencyGraph } from "../core/dependencies";
import { Problems } from "../core/problems";
import { RuleInfo } from "../core/rule";
import { StackSurvey } from "../core/stack-survey";
import { isToken, resolvedText } from "../core/tokens";
import { MANUAL } from "./rules/shared";
import { FluxPath, FluxSpec } from "./spec";

// A cluster's install lives in the stack, under the cluster's key, so that it outlasts any one configuration.

export const oneInstall: RuleInfo = {
  id: "FLUX-053",
  severity: "error",
  summary: "A cluster has one install: in one stack, under one `key`, and the same for each of its configurations.",
  fix: "give both the same `install`",
  source: MANUAL,
};

interface SharedInstall {
  readonly key: string;
  readonly identity: string;
  readonly options: string;
  readonly firstUser: string;
  readonly resource?: TerraformResource;
}

const installsByStack = new WeakMap<TerraformStack, SharedInstall[]>();
const installersByApp = new WeakMap<IConstruct, Map<unknown, TerraformStack>>();

/** Checks that a configuration agrees with the others of its stack, and gives the step that finds or makes its install. */
export function checkInstall(
  construct: Construct,
  spec: FluxSpec,
  problems: Problems,
): (path: FluxPath) => TerraformResource | undefined {
  const stack = TerraformStack.of(construct);
  const installs = installsByStack.get(stack) ?? [];
  installsByStack.set(stack, installs);
  const { key = "default" } = spec.cluster;
  const isOurs = spec.install.kind !== "existing";
  const identity = identityOf(construct, spec.cluster);
  const options = comparableOptions(construct, spec.install);
  const same = installs.find((install) => install.identity === identity);
  const namesake = installs.find((install) => install.resource && install.key === key);

  if (same && same.options !== options) {
    problems.add(oneInstall, {
      path: "install",
      fix: `${same.firstUser} asks for another install on this cluster; give both the same`,
    });
  } else if (same?.resource && same.key !== key) {
    problems.add(oneInstall, {
      path: "cluster.key",
      value: key,
      fix: `${same.firstUser} calls this cluster "${same.key}"; use one Cluster for both`,
    });
  } else if (!same && isOurs && namesake) {
    const fix = `${namesake.firstUser} installs Flux on another cluster under this key; give this Cluster a \`key\` of its own`;
    problems.add(oneInstall, { path: "cluster.key", value: key, fix });
  }

  return (path) => {
    if (same ?? (isOurs && namesake)) return (same ?? namesake)?.resource;
    const resource = isOurs ? path.install(new Construct(stack, `ManagedK8sFlux-${key}`), spec) : undefined;
    installs.push({ key, identity, options, firstUser: construct.node.path, resource });
    return resource;
  };
}

/** Has the install wait for what its configurations wait for, such as a node pool, unless that waits for the install. */
export function inheritDependencies(
  install: TerraformResource,
  { dependsOn = [] }: FluxSpec,
  survey: StackSurvey,
): void {
  const graph = DependencyGraph.of(survey);
  for (const dependency of dependsOn) {
    if (graph.reachedFrom(install, dependency.fqn, () => false).includes(install)) continue;
    const all = [...(install.dependsOn ?? []), dependable(dependency)];
    install.dependsOn = [...new Map(all.map((entry) => [resolvedText(install, entry), entry])).values()];
  }
}

/** Refuses a second stack that is sure, or all but sure, to install on the same cluster. */
export function checkOtherStacks(
  construct: Construct,
  { cluster, isAzure }: FluxSpec,
  survey: StackSurvey,
  problems: Problems,
): void {
  const stack = TerraformStack.of(construct);
  const installers = installersByApp.get(stack.node.root) ?? new Map<unknown, TerraformStack>();
  installersByApp.set(stack.node.root, installers);
  const helm =
    cluster.helmProvider ?? survey.providers.find(({ terraformResourceType }) => terraformResourceType === "helm");
  const address = [helm && connectionOf(helm), cluster.platform === "eks" && [cluster.name, cluster.region]];
  const isLiteral = !isAzure && tokensIn(address).length === 0 && !JSON.stringify(address).includes("${");
  const signs = [
    globalIdOf(cluster),
    cluster.platform !== "kubernetes" && cluster,
    isLiteral && !("id" in cluster) && JSON.stringify(address),
  ].filter(Boolean);
  const other = signs.map((sign) => installers.get(sign)).find((installer) => installer && installer !== stack);
  if (other) {
    const fix = `the stack ${other.node.path} installs Flux on this cluster too; give one of them FluxInstall.existing(), or waive this if they differ`;
    problems.add(oneInstall, { path: "install", fix });
  } else {
    for (const sign of signs) installers.set(sign, stack);
  }
}

/** What a Helm provider is configured with, overrides included. */
function connectionOf(helm: TerraformProvider): unknown {
  return (helm.toTerraform() as { provider: Record<string, Data[] | undefined> }).provider.helm?.[0].kubernetes;
}

function comparableOptions(scope: Construct, options: unknown): string {
  const sorted = (value: unknown): unknown =>
    isPlainObject(value) && !isToken(value)
      ? sortKeys(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, sorted(item)])))
      : value;
  try {
    return resolvedText(scope, sorted(options));
  } catch {
    // A lazy value may not be ready before synth. It then equals only itself.
    return JSON.stringify(sorted(options), (_, value: unknown) =>
      typeof value === "object" && isToken(value) ? String(value) : value,
    );
  }
}
