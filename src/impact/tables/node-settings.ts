import { Data } from "../../core/data";

const OPERATOR = "https://github.com/openshift/machine-config-operator";
const TUNING = "https://github.com/openshift/cluster-node-tuning-operator";

/** OpenShift's kinds that reach nodes through configs that an operator generates, and that we do not model. */
const NODE_SETTINGS: readonly { readonly group: string; readonly kinds: string; readonly source: string }[] = [
  { group: "operator", kinds: "ImageContentSourcePolicy", source: OPERATOR },
  {
    group: "config",
    kinds: "ImageDigestMirrorSet ImageTagMirrorSet Image ImagePolicy ClusterImagePolicy Proxy Node FeatureGate",
    source: OPERATOR,
  },
  { group: "machineconfiguration", kinds: "MachineOSConfig PinnedImageSet", source: OPERATOR },
  { group: "performance", kinds: "PerformanceProfile", source: TUNING },
  { group: "tuned", kinds: "Tuned", source: TUNING },
];

/** The operator that takes an object to nodes, if it is of such a kind. */
export function operatorOf({ apiVersion, kind }: Data): string | undefined {
  return NODE_SETTINGS.find(
    ({ group, kinds }) =>
      String(apiVersion).startsWith(`${group}.openshift.io/`) && kinds.split(" ").includes(String(kind)),
  )?.source;
}
