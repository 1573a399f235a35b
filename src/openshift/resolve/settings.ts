import { compact, Data, isPlainObject } from "../../core/data";
import { SHAPES } from "../../generated/shapes";
import { ContainerRuntimeConfigManifestProps } from "../container-runtime-config";
import { KubeletConfigManifestProps, TlsSecurityProfile } from "../kubelet-config";
import { propsAgree } from "../rules/props";
import { Drafting } from "./drafting";
import { poolSelectorOf } from "./pools";

export function resolveKubeletConfig(props: KubeletConfigManifestProps, drafting: Drafting): Data {
  const { kubelet = {}, kubeletConfig: raw = {}, autoSizingReserved, logLevel, tlsSecurityProfile } = props;
  for (const key of Object.keys(kubelet).filter((name) => raw[name] !== undefined)) {
    drafting.report(propsAgree, { path: `kubeletConfig.${key}`, fix: `set it or kubelet.${key}, not both` });
  }
  // An empty map sets nothing, and the server turns one into null if an apply removes its last key.
  const typed = Object.entries(kubelet).filter(([, value]) => !isPlainObject(value) || Object.keys(value).length > 0);
  const settings = compact({ ...raw, ...Object.fromEntries(typed) });
  const renames = Object.fromEntries([
    ...Object.keys(SHAPES.KubeletSettings).map((key) => [key, `kubelet.${key}`]),
    ...Object.keys(raw).map((key) => [key, `kubeletConfig.${key}`]),
  ]);
  return {
    machineConfigPoolSelector: poolSelectorOf(props, drafting),
    kubeletConfig: settings && drafting.from({ prop: "", renames }, settings),
    autoSizingReserved,
    logLevel,
    tlsSecurityProfile: tlsSecurityProfile && resolveTlsProfile(tlsSecurityProfile, drafting),
  };
}

export function resolveRuntimeConfig(props: ContainerRuntimeConfigManifestProps, drafting: Drafting): Data {
  const { defaultRuntime, logLevel, logSizeMax, overlaySize, pidsLimit } = props;
  return {
    machineConfigPoolSelector: poolSelectorOf(props, drafting),
    containerRuntimeConfig: drafting.from("", { defaultRuntime, logLevel, logSizeMax, overlaySize, pidsLimit }),
  };
}

function resolveTlsProfile({ type, ...custom }: TlsSecurityProfile, drafting: Drafting): Data {
  // The CRD has an empty object for each ready-made profile.
  const marker = ["Old", "Intermediate", "Modern"].includes(type) ? { [type.toLowerCase()]: {} } : {};
  return drafting.from(
    { prop: "tlsSecurityProfile", renames: { custom: "" } },
    { type, ...marker, custom: compact(custom) },
  );
}
