import { refuse } from "./values";

const BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL = ["", "k", "M", "G", "T", "P", "E"];

/** A size as Kubernetes writes it back: in the largest unit of its own family that leaves a whole number. */
export function canonicalQuantity(text: string): string {
  const [, whole, fraction = "", suffix] = /^(\d+)(?:\.(\d+))?([A-Za-z]*)$/.exec(text) ?? [];
  const units = [DECIMAL, BINARY].find((family) => family.includes(suffix)) ?? refuse(`"${text}" is not a quantity`);
  const step = units === BINARY ? 1024n : 1000n;
  const scaled = BigInt(whole + fraction) * step ** BigInt(units.indexOf(suffix));
  const divisor = 10n ** BigInt(fraction.length);
  if (scaled % divisor !== 0n) return `${(scaled * 1000n + divisor - 1n) / divisor}m`;

  let [amount, unit] = [scaled / divisor, 0];
  while (amount > 0n && amount % step === 0n && unit < units.length - 1) [amount, unit] = [amount / step, unit + 1];
  return `${amount}${units[unit]}`;
}
