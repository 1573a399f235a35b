import { holdsSecret, isOpaque, KNOWN_AFTER_APPLY, secretValue } from "../opaque";
import { shown } from "../verdict";

// A report ends up in pull requests and logs, so whatever may be a secret stays out. Every repeat here is bounded.

const READABLE_BY_OTHERS = 0o004;
const SECRET_PATHS = [
  /^\/var\/lib\/kubelet\/config\.json$/,
  /secret|passw|credentials?(\.\w+)?$|kubeconfig|token|shadow|keyring|\/luks\//i,
  /[./_-](key|keys|keyfile|keytab|p12|pfx|jks|psk|netrc|pgpass|dockercfg)$/i,
  /\/(id_(rsa|dsa|ecdsa|ed25519)|auth\.json|\.docker\/config\.json)$/,
];
const SECRET_TEXTS = [
  /PRIVATE KEY|AGE-SECRET-KEY|OpenVPN Static key/,
  /(pass(word|wd|phrase)?|pwd|secret|token|credentials?|psk|\bauths?|(api|access|account|private|secret|shared|client|license|activation|auth)[_.-]?key)([_.-]\w{1,20}|\d)?\\?["']?[ \t]{0,40}[=:]\s{0,40}\S/i,
  /(^[ \t]{0,40}|--|\blogin \S{1,100} )(password|passphrase|secret|token|bindpw|auth_pass|activationkey)[ \t]{1,40}\S/im,
  /(\s-u|--user|--creds)[ =]["']?[^\s:]{1,100}:\S|\b(login|sshpass)\b.{0,200}\s-p ?\S|\bchpasswd\b/,
  /:\/\/[^\s/:@]{0,200}:[^\s/@]{1,500}@/,
  /\b(Bearer|Basic) [\w+/.=~-]{16}|\bHEX:[\dA-F]{16}/,
  /\$(1|2[abxy]?|5|6|y)\$[\w./=$]{16}|\bgrub\.pbkdf2\./,
  /\b((AKIA|ASIA)[A-Z\d]{16}|gh[opsu]_\w{20}|glpat-[\w-]{16}|xox[abp]-\w|sha256~[\w-]{20}|eyJ[\w-]{16})/,
];

export function looksSecret(text: string): boolean {
  return SECRET_TEXTS.some((pattern) => pattern.test(text));
}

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
    value !== undefined && (holdsSecret(value) || looksSecret(`${name}=${JSON.stringify(value)}`));
  const hidesBoth = isSecret(before) || isSecret(after);
  const show = (value: unknown): string | undefined => {
    if (value === undefined) return undefined;
    return shown(hidesBoth ? secretValue("") : isOpaque(value) ? KNOWN_AFTER_APPLY : value);
  };
  return { before: show(before), after: show(after) };
}
