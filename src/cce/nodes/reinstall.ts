import { hashOf } from "../../core/expression";
import { CceNodeAttachProps } from "./props";

/** The props whose edit reinstalls the node. */
const REINSTALLING = [
  "containerSizeGiB",
  "imageId",
  "initializedConditions",
  "kubelet",
  "labels",
  "lvmConfig",
  "nicQueues",
  "nicThreshold",
  "os",
  "postInstallScript",
  "preInstallScript",
  "privateKey",
  "rootVolumeKmsKeyId",
  "runtime",
  "storage",
  "taints",
] as const;

/**
 * In a reinstall, the provider sends a script that did not change as its SHA-1, which the wiped server then runs. So
 * each script ends in a comment that changes with all that reinstalls.
 */
export function withFreshScripts(props: CceNodeAttachProps): CceNodeAttachProps {
  const { preInstallScript, postInstallScript } = props;
  const settings = Object.fromEntries(REINSTALLING.map((name) => [name, props[name]]));
  const marked = (script: string | undefined): string | undefined =>
    script && `${script}\n# settings ${hashOf(settings, 8)}\n`;
  return { ...props, preInstallScript: marked(preInstallScript), postInstallScript: marked(postInstallScript) };
}
