// Each figure is a ratio of two cold processes that take turns in one run, so the machine's speed cancels out.
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ModuleKind, ScriptTarget, transpile } from "typescript";
import { writeManifests } from "./manifests";
import { writePlan } from "./plan";

const FOLDER = ".build/bench";
const PLAN = join(FOLDER, "plan.json");
const ON_PLAN = ["impact", "parse"];

/** `count` is of pools, or for `check`, of manifests. */
type Scenario = readonly [name: string, count: number];
type Cost = Record<"time" | "memory", number>;

interface Comparison {
  readonly title: string;
  readonly ours: Scenario;
  readonly base: Scenario;
  readonly rounds: number;
  readonly limits: Partial<Cost>;
}

const COMPARISONS: Comparison[] = [
  {
    title: "Loading, against bare cdktf",
    ours: ["load-library", 0],
    base: ["load-cdktf", 0],
    rounds: 31,
    limits: { time: 1.15, memory: 1.15 },
  },
  {
    title: "200 pools, against the raw bindings",
    ours: ["library", 200],
    base: ["bindings", 200],
    rounds: 21,
    limits: { time: 1.2 },
  },
  {
    title: "2,000 pools, against 200",
    ours: ["library", 2000],
    base: ["library", 200],
    rounds: 3,
    limits: { time: 11 },
  },
  {
    title: "check on 1,000 manifests, against 100",
    ours: ["check", 1000],
    base: ["check", 100],
    rounds: 11,
    limits: { time: 11 },
  },
  {
    title: "impact on a 50 MB plan, against JSON.parse",
    ours: ["impact", 0],
    base: ["parse", 0],
    rounds: 11,
    limits: { time: 2, memory: 2 },
  },
];

function measure([name, count]: Scenario): Cost {
  const folder = join(FOLDER, name === "check" ? `manifests-${count}` : name);
  const args = ON_PLAN.includes(name)
    ? [join(FOLDER, "plan-scenario.js"), name, PLAN]
    : [join(FOLDER, "scenario.js"), name, String(count), folder];
  const start = performance.now();
  const peakKiB = execFileSync(process.execPath, args, { encoding: "utf8" });
  return { time: performance.now() - start, memory: Number(peakKiB) / 1024 };
}

function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

function outputOf(name: string): unknown {
  measure([name, 200]);
  return JSON.parse(readFileSync(join(FOLDER, name, "stacks/prod/cdk.tf.json"), "utf8"));
}

// Compiled beforehand: a loader's own start-up would flatter every ratio.
mkdirSync(FOLDER, { recursive: true });
for (const script of ["scenario", "plan-scenario"]) {
  const options = { module: ModuleKind.CommonJS, target: ScriptTarget.ES2022 };
  writeFileSync(join(FOLDER, `${script}.js`), transpile(readFileSync(`bench/${script}.ts`, "utf8"), options));
}
writePlan(PLAN, 50_000_000);
deepStrictEqual(outputOf("library"), outputOf("bindings"));
for (const count of [100, 1000]) writeManifests(join(FOLDER, `manifests-${count}`), count);

for (const { title, ours, base, rounds, limits } of COMPARISONS) {
  const samples = Array.from({ length: rounds }, () => [measure(ours), measure(base)]);
  console.log(title);
  for (const [quantity, unit] of [
    ["time", "ms"],
    ["memory", "MiB"],
  ] as const) {
    const [own, other] = [0, 1].map((side) => median(samples.map((pair) => pair[side][quantity])));
    // Each pair ran back to back, so a slow minute on the machine does not tilt its ratio.
    const ratio = median(samples.map(([first, second]) => first[quantity] / second[quantity]));
    const limit = limits[quantity];
    const isOver = limit !== undefined && ratio > limit;
    const verdict = limit === undefined ? "" : `, limit ${limit}${isOver ? ": OVER" : ""}`;
    console.log(
      `  ${quantity.padEnd(6)} ${ratio.toFixed(2)}x (${own.toFixed(0)} and ${other.toFixed(0)} ${unit}${verdict})`,
    );
    if (isOver) process.exitCode = 1;
  }
}
