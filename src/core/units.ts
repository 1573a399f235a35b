const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/g;
const MILLISECONDS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 3.6e6 };
const QUANTITY = /^\+?(\d+(?:\.\d*)?|\.\d+)(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const POWERS_OF_TEN: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

export const MEBIBYTE = 1024 * 1024;

/** A duration as Go writes it (`"1h30m"`), in milliseconds. */
export function parseDuration(text: string): number | undefined {
  if (text === "0") return 0;
  if (text === "" || text.replace(DURATION_PART, "") !== "") return undefined;
  return [...text.matchAll(DURATION_PART)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * MILLISECONDS[unit],
    0,
  );
}

/** A Kubernetes quantity that is not negative (`"500m"`, `"1Gi"`), in its base unit. */
export function parseQuantity(text: string): number | undefined {
  const [, count, binary, decimal, exponent] = QUANTITY.exec(text) ?? [];
  if (count === undefined) return undefined;
  if (binary) return Number(count) * 1024 ** ("KMGTPE".indexOf(binary) + 1);
  return Number(count) * 10 ** (decimal ? POWERS_OF_TEN[decimal] : Number(exponent ?? 0));
}

/** Compares the parts that both versions have, so `1.33` equals `1.33.5`. NaN if either is not a version. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a, b].map((version) => version.split(".").map(Number));
  const differences = left.slice(0, right.length).map((part, index) => part - right[index]);
  return differences.find((difference) => difference !== 0) ?? 0;
}
