import { hasSureSignOfSecret } from "../core/secret-signs";

const SECRET_TEXT = [
  // A pull secret, a kubeconfig, or Ignition inside Ignition.
  /"(auths|passwordHash|keyFile)"\s{0,9}:|client-key-data"?: ?"?\w/i,
  // A setting such as `password=x`, unless it is a comment, a variable, a path or a switch.
  /^[^#\n]{0,200}(password(_in)?|secret|token|psk|(secret|access|private|api)[_-]?key)"? {0,9}[=:] {0,9}["']?(?!yes|no|true|false)[^\s"'$`/{(<%]{4}/im,
];

/** Shorter text turns up by chance inside other values. */
export const SHORTEST_SOUGHT = 8;

/** It errs towards no, as the user must then give the whole text as a variable. */
export function isLikelySecret(text: string): boolean {
  return hasSureSignOfSecret(text) || SECRET_TEXT.some((pattern) => pattern.test(text));
}
