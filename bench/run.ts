// Each figure is a ratio of two cold processes that take turns in one run, so the machine's speed cancels out.
import { COMPARISONS, Rival } from "./comparisons";
import { compileScenarios, Cost, measure, Scenario } from "./measure";

const UNITS: Record<keyof Cost, string> = { time: "ms", cpu: "ms", memory: "MiB" };

/** Our cost and the rival's. */
type Pair = readonly [Cost, Cost];

function race(ours: Scenario, { scenario, rounds }: Rival): Pair[] {
  return Array.from({ length: rounds }, (_, round): Pair => {
    if (round % 2 === 0) return [measure(ours), measure(scenario)];
    const rival = measure(scenario);
    return [measure(ours), rival];
  });
}

/** Prints one quantity, and says whether it is within its limit. */
function report(pairs: Pair[], quantity: keyof Cost, limit = Infinity): boolean {
  const [own, other] = [0, 1].map((side) => median(pairs.map((pair) => pair[side][quantity])).toFixed(0));
  // Each pair ran back to back, so a slow minute on the machine does not tilt its ratio.
  const ratio = median(pairs.map(([first, second]) => first[quantity] / second[quantity]));
  const verdict = limit === Infinity ? "" : `, limit ${ratioText(limit)}${ratio > limit ? ": OVER" : ""}`;
  console.log(`  ${quantity.padEnd(6)} ${ratioText(ratio)} (${own} and ${other} ${UNITS[quantity]}${verdict})`);
  return ratio <= limit;
}

function ratioText(ratio: number): string {
  return ratio < 0.5 ? `1/${(1 / ratio).toFixed(1)}` : ratio.toFixed(2);
}

function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

const names = COMPARISONS.map(({ name }) => name);
const picked = process.argv.length > 2 ? process.argv.slice(2) : names;
const unknown = picked.filter((name) => !names.includes(name));
if (unknown.length > 0) {
  console.error(`There is no comparison ${unknown.join(" or ")}; use any of: ${names.join(", ")}`);
  process.exit(2);
}

compileScenarios();
for (const comparison of COMPARISONS.filter(({ name }) => picked.includes(name))) {
  comparison.prepare?.();
  for (const rival of comparison.rivals) {
    const pairs = race(comparison.ours, rival);
    rival.verify?.(comparison.ours, rival.scenario);
    console.log(`${comparison.title}, against ${rival.title}`);
    for (const quantity of Object.keys(UNITS) as (keyof Cost)[]) {
      if (!report(pairs, quantity, rival.limits?.[quantity])) process.exitCode = 1;
    }
  }
}
