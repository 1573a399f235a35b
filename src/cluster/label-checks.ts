import { Finding } from "../core/rule";
import { isKnown } from "../core/tokens";

const NAME = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
export const DNS_SUBDOMAIN = /^(?=.{1,253}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/;
const NAME_SYNTAX = "up to 63 letters, digits, -, _ and ., with a letter or digit at each end";

/** Checks the Kubernetes syntax of the key of a label or a taint. */
export function checkLabelKey(path: string, key: string): Finding[] {
  if (!isKnown(key)) return [];
  const slash = key.indexOf("/");
  if (NAME.test(key.slice(slash + 1)) && (slash < 0 || DNS_SUBDOMAIN.test(key.slice(0, slash)))) return [];
  return [{ path, value: key, fix: `write the key as ${NAME_SYNTAX}, after an optional lower-case domain and /` }];
}

/** Checks the Kubernetes syntax of the value of a label or a taint. */
export function checkLabelValue(path: string, value: string | undefined): Finding[] {
  if (!isKnown(value) || value === "" || NAME.test(value)) return [];
  return [{ path, value, fix: `write the value as ${NAME_SYNTAX}` }];
}

/** Whether a key's prefix is the domain or one below it. */
export function isUnderDomain(key: string, domain: string): boolean {
  const prefix = key.slice(0, Math.max(key.indexOf("/"), 0));
  return prefix === domain || prefix.endsWith(`.${domain}`);
}
