import { TerraformResource, TerraformStack } from "cdktf";
import { Construct } from "constructs";
import { applyObject } from "../cluster/objects/apply";
import { ClusterTarget } from "../cluster/cluster";
import { eachSet } from "../core/checks";
import { literalSecret } from "../core/core-rules";
import { Data, holdsToken, nonEmpty, tokensIn } from "../core/data";
import { lifecycleTypes, resolveLifecycle } from "../core/lifecycle";
import { dependencyOn } from "../core/references";
import { Problem, runRules, under } from "../core/rule";
import { sensitivityOf } from "../core/secrets";
import { StackSurvey } from "../core/stack-survey";
import { isToken } from "../core/tokens";
import { OpenShiftOptions } from "./manifest";
import { PoolSettingProps } from "./pool-setting";
import { openshiftCluster, secretInPlan } from "./rules/applied";
import { propsAgree } from "./rules/props";
import { CONFIG, itemsAt, STORAGE } from "./rules/shared";
import { Subject } from "./subject";

// How a manifest that has passed its rules goes to Terraform.

const HOSTED_FIX =
  "ROSA with a hosted control plane has no MachineConfigs, nor the other four kinds; its nodes are tuned through their machine pool. For ROSA classic, use Cluster.kubernetes()";

export function checkDestination(options: OpenShiftOptions): Problem[] {
  const { cluster, dependsOn, lifecycle, forceConflicts, adopt } = options;
  if (!cluster) {
    const fix = "only an applied manifest can use it; give `cluster`, or remove it";
    return under(propsAgree, eachSet("", { dependsOn, lifecycle, forceConflicts, adopt: adopt || undefined }, fix));
  }
  const { platform } = cluster._target;
  const wrong =
    platform === "kubernetes" || platform === "arc"
      ? []
      : [{ path: "cluster", value: platform, fix: platform === "rosa" ? HOSTED_FIX : undefined }];
  return [...under(openshiftCluster, wrong), ...runRules([lifecycleTypes], { lifecycle })];
}

export function applyManifest(
  scope: Construct,
  subject: Subject,
  cluster: ClusterTarget,
  props: PoolSettingProps,
): TerraformResource {
  const { kind } = subject;
  const isPoolHere =
    props.pool && kind !== "MachineConfig" && TerraformStack.of(props.pool) === TerraformStack.of(scope);
  const dependsOn = [...(props.dependsOn ?? []), ...(isPoolHere ? props.pool.resources.map(dependencyOn) : [])];
  return applyObject(scope, "Resource", {
    cluster,
    object: forProvider(subject),
    // The provider sends back the spec.configuration that it last read. Forced, that could undo a newer rollout.
    forceConflicts: props.forceConflicts ?? kind !== "MachineConfigPool",
    // A MachineConfig's labels decide which nodes reboot. People label pools by hand, for selectors to find.
    // The provider fails on a label that it owns and that is unknown at plan time.
    ownsLabels: kind === "MachineConfig" && !holdsToken((subject.object.metadata as Data).labels),
    adopt: props.adopt,
    dependsOn: nonEmpty(dependsOn),
    lifecycle: resolveLifecycle(props.lifecycle, []),
  });
}

/** What is wrong with the secrets of a manifest that Terraform gets, and whether its output must be sensitive. */
export function reviewSecrets(
  subject: Subject,
  scope: Construct,
  survey: StackSurvey,
): { problems: Problem[]; isSensitive: boolean } {
  const tokens = tokensIn(subject.object).map(([path, token]) => ({
    path,
    sensitivity: sensitivityOf(token, scope, survey),
  }));
  const literals = literalSecretsOf(subject).map((path) => ({ path }));
  const marked = tokens.filter(({ sensitivity }) => sensitivity === "sensitive").map(({ path }) => ({ path }));
  return {
    problems: [
      ...under(literalSecret, literals),
      ...under(secretInPlan, subject.isApplied ? [...literals, ...marked] : []),
    ],
    isSensitive: literals.length > 0 || tokens.some(({ sensitivity }) => sensitivity !== "plain"),
  };
}

/** The paths of the secrets that a manifest holds as they are. */
export function literalSecretsOf({ ignition: { passwd, storage }, spec }: Subject): string[] {
  const secrets = [
    ...itemsAt(`${CONFIG}.passwd.users`, passwd?.users).map(([at, user]) => [`${at}.passwordHash`, user.passwordHash]),
    ...itemsAt(`${STORAGE}.luks`, storage?.luks)
      .filter(([, { keyFile }]) => keyFile?.source?.startsWith("data:"))
      .map(([at, { keyFile }]) => [`${at}.keyFile.source`, keyFile?.source]),
    ["spec.internalRegistryPullSecret", spec.internalRegistryPullSecret],
  ];
  return secrets.flatMap(([path, secret]) => (path && secret && !isToken(secret) ? [path] : []));
}

/** The manifest without what the provider would fail on, or would write over the operator's. */
function forProvider({ object, spec, isTyped }: Subject): Data {
  const metadata = { ...(object.metadata as Data), namespace: undefined };
  if (!object.spec) return { ...object, metadata };
  const applied: Data = { ...(object.spec as Data) };
  if (!isTyped("spec.configuration")) delete applied.configuration;
  if (spec.containerRuntimeConfig) {
    const { logSizeMax, overlaySize } = spec.containerRuntimeConfig;
    const sizes = { logSizeMax: asProviderReadsBack(logSizeMax), overlaySize: asProviderReadsBack(overlaySize) };
    applied.containerRuntimeConfig = { ...(applied.containerRuntimeConfig as Data), ...sizes };
  }
  return { ...object, metadata, spec: applied };
}

/** The provider sends "+16384" as a number, reads "16384" back, and fails on the difference. */
function asProviderReadsBack(size: number | string | undefined): number | string | undefined {
  return typeof size === "string" && /^[-+]?\d+$/.test(size) ? BigInt(size).toString() : size;
}
