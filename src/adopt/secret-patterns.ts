// What gives a secret away where nothing marks it.

const SECRET_TEXT = [
  /PRIVATE KEY( BLOCK)?-----/,
  // A pull secret, a kubeconfig, or Ignition inside Ignition.
  /"(auths|passwordHash|keyFile)"\s{0,9}:|client-key-data"?: ?"?\w/i,
  // A crypt(3) hash.
  /\$(1|2[aby]|5|6|7|g?y)\$[\w./=$]{20}/,
  // A URL with a password.
  /:\/\/[^\s/:@]{1,99}:[^\s/@$]{1,200}@/,
  // A setting such as `password=x`, unless it is a comment, a variable, a path or a switch.
  /^[^#\n]{0,200}(password(_in)?|secret|token|psk|(secret|access|private|api)[_-]?key)"? {0,9}[=:] {0,9}["']?(?!yes|no|true|false)[^\s"'$`/{(<%]{4}/im,
];

/** Shorter text turns up by chance inside other values. */
export const SHORTEST_SOUGHT = 8;

export function looksSecret(text: string): boolean {
  return SECRET_TEXT.some((pattern) => pattern.test(text));
}
