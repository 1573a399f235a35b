// What gives a secret away where nothing marks it. Ordinary text has none of these. Every repeat here is bounded.

const SURE_SIGNS = [
  /PRIVATE KEY( BLOCK)?-----|AGE-SECRET-KEY-1|BEGIN OpenVPN Static key/,
  // A hash of crypt(3) or of GRUB.
  /\$(1|2[abxy]?|5|6|7|g?y)\$[\w./=$]{20}|\bgrub\.pbkdf2\.sha512\.\d/,
  // A URL with a password, unless that is a variable.
  /:\/\/[^\s/:@]{0,200}:[^\s/@$]{1,500}@/,
  // The tokens of AWS, GitHub, GitLab, Slack and OpenShift.
  /\b((AKIA|ASIA)[A-Z\d]{16}\b|(gh[oprsu]|github_pat)_[A-Za-z\d]{20}|glpat-[\w-]{16}|xox[abp]-\d{6}|sha256~[\w-]{20})/,
  // A JSON Web Token.
  /\beyJ[\w-]{8,500}\.eyJ[\w-]{8}/,
];

export function hasSureSignOfSecret(text: string): boolean {
  return SURE_SIGNS.some((pattern) => pattern.test(text));
}
