import { holdsSecret, isOpaque, KNOWN_AFTER_APPLY, secretValue } from "../opaque";
import { mayBeSecret } from "../secrets";
import { shown } from "../verdict";

// A report ends up in pull requests and logs, so whatever may be a secret stays out. Every repeat here is bounded.

const READABLE_BY_OTHERS = 0o004;
const SECRET_PATHS = [
  /^\/var\/lib\/kubelet\/config\.json$/,
  /secret|passw|credentials?(\.\w+)?$|kubeconfig|token|shadow|keyring|\/luks\//i,
  /[./_-](key|keys|keyfile|keytab|p12|pfx|jks|psk|netrc|pgpass|dockercfg)$/i,
  /\/(id_(rsa|dsa|ecdsa|ed25519)|auth\.json|\.docker\/config\.json)$/,
];

export function isSecretPath(path: string): boolean {
  return SECRET_PATHS.some((pattern) => pattern.test(path));
}

/** A mode that cannot be seen may be a private one. */
export function isPrivateMode(mode: unknown): boolean {
  return mode !== undefined && (typeof mode !== "number" || (mode & READABLE_BY_OTHERS) === 0);
}

/** The `before` and `after` of a cause. If either may be a secret, the other may be an older or newer one. */
export function shownValues(before: unknown, after: unknown, name: string = ""): { before?: string; after?: string } {
  const isSecret = (value: unknown): boolean =>
    value !== undefined && (holdsSecret(value) || mayBeSecret(`${name}=${JSON.stringify(value)}`));
  const hidesBoth = isSecret(before) || isSecret(after);
  const show = (value: unknown): string | undefined => {
    if (value === undefined) return undefined;
    return shown(hidesBoth ? secretValue("") : isOpaque(value) ? KNOWN_AFTER_APPLY : value);
  };
  return { before: show(before), after: show(after) };
}
