import { stringExpression } from "../../core/expression";
import { shortHash } from "../../core/names";
import { isToken } from "../../core/tokens";

const PATH_HASH_LENGTH = 4;

export function longestName(isWindows: boolean): number {
  return isWindows ? 6 : 12;
}

export function deriveName(path: readonly string[], isWindows: boolean): string {
  const letters =
    path[path.length - 1]
      .toLowerCase()
      .replace(/[^a-z0-9]/g, "")
      .replace(/^\d+/, "") || "pool";
  return letters.slice(0, longestName(isWindows) - PATH_HASH_LENGTH) + shortHash(path.join("/"), PATH_HASH_LENGTH);
}

/** A plain cut would give `workers1` and `workers2` one name, and the provider deletes whatever pool has it. */
export function rotationName(name: string, isWindows: boolean): string {
  const [kept, hashed] = isWindows ? [1, 5] : [6, 6];
  if (!isToken(name)) return name.slice(0, kept) + shortHash(name, hashed);
  return stringExpression`format("%s%s", substr(${name}, 0, ${kept}), substr(sha256(${name}), 0, ${hashed}))`;
}
