import { gunzipSync } from "node:zlib";
import { MOST_FILE_BYTES } from "../../core/input";
import { isBase64 } from "../../core/text";
import { ClusterReference, Code, CodeObject, mapParts, Secret } from "../code/nodes";
import { asText } from "../code/shaped";

/** Shorter text turns up by chance inside other values. */
const SHORTEST_SOUGHT = 8;

/** The text that the input marks as sensitive. Wherever a value holds one, the value becomes a variable. */
export class KnownSecrets {
  private readonly exact: ReadonlySet<string>;
  private readonly sought: readonly string[];

  public constructor(secrets: readonly string[]) {
    this.exact = new Set(secrets.flatMap(formsOf).flatMap((secret) => [secret, asText(secret)]));
    this.sought = [...this.exact].filter(({ length }) => length >= SHORTEST_SOUGHT);
  }

  public hide(code: Code, hint: string, owner: string, name: string = "value"): Code {
    if (code instanceof ClusterReference) {
      const cluster = this.nameFor(code.hint);
      return new ClusterReference(
        code.platform,
        code.identity,
        cluster,
        this.hide(code.options, cluster, "the cluster") as CodeObject,
      );
    }
    if (code instanceof Secret) return new Secret(this.nameFor(code.hint), this.redact(code.description));
    if (typeof code !== "string") return mapParts(code, (part, key) => this.hide(part, hint, owner, key ?? name));
    return this.isIn(code) ? new Secret(`${hint} ${name}`, this.redact(`The ${name} of ${owner}`)) : code;
  }

  /** A hint that can stand in the code. */
  public nameFor(hint: string): string {
    return this.isIn(hint) ? "adopted" : hint;
  }

  public redact(text: string): string {
    return this.sought.reduce((rest, secret) => rest.replaceAll(secret, "(sensitive)"), text);
  }

  private isIn(text: string): boolean {
    return this.exact.has(text) || formsOf(text).some((form) => this.sought.some((secret) => form.includes(secret)));
  }
}

/** The text, and what it holds if it is base64, as user data and scripts are in a state. */
function formsOf(text: string): string[] {
  if (text.length < SHORTEST_SOUGHT || !isBase64(text)) return [text];
  const bytes = Buffer.from(text, "base64");
  try {
    return [text, gunzipSync(bytes, { maxOutputLength: MOST_FILE_BYTES }).toString()];
  } catch {
    return [text, bytes.toString()];
  }
}
