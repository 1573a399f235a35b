import { groupBy } from "../core/data";
import { counted } from "../core/printable";
import { StateResource } from "./adoption";

// How the old configuration lets go of what was adopted, without destroying it.

const INSTANCE_KEY = /\[(\d+|"(?:[^"\\]|\\.)*")\]/g;
const SAFE_ADDRESS = /^[\p{L}\p{N}_.-]+$/u;

export interface Release {
  /** What `removed` blocks name. */
  readonly removed: string[];
  readonly notes: string[];
}

/** A `removed` block covers every instance of a resource, so there is one only where all were adopted. */
export function releaseOf(leaving: readonly StateResource[], all: readonly StateResource[]): Release {
  const isLeaving = new Set(leaving);
  const blocks = [...groupBy(all, blockOf)].filter(([, instances]) => instances.some((each) => isLeaving.has(each)));
  const isWhole = ([block, instances]: [string, StateResource[]]): boolean =>
    SAFE_ADDRESS.test(block) && instances.every((each) => isLeaving.has(each));
  const removed = blocks.filter(isWhole).map(([block]) => block);
  const partial = blocks
    .filter((block) => !isWhole(block))
    .map(
      ([block]) =>
        `Only some instances of ${block} were adopted, so it has no removed block. Take those out with: terraform state rm`,
    );
  return {
    removed,
    notes: [
      ...partial,
      ...moduleNotes(
        removed,
        all.filter((each) => !isLeaving.has(each)),
      ),
    ],
  };
}

export function removedBlocks(addresses: readonly string[]): string {
  return addresses
    .map((from) => `removed {\n  from = ${from}\n  lifecycle {\n    destroy = false\n  }\n}\n`)
    .join("\n");
}

function blockOf({ address }: StateResource): string {
  return address.replace(INSTANCE_KEY, "");
}

/** People delete the module's call, as they cannot edit the module. That would take a pool's role with it. */
function moduleNotes(removed: readonly string[], staying: readonly StateResource[]): string[] {
  const moduleOf = (block: string): string => block.split(".").slice(0, -2).join(".");
  return [...new Set(removed.map(moduleOf))].filter(Boolean).flatMap((module) => {
    const others = staying.filter((resource) => blockOf(resource).startsWith(`${module}.`));
    const types = [...new Set(others.map(({ type }) => type))].join(", ");
    return others.length === 0
      ? []
      : `${module} also holds ${counted(others.length, "resource")} that the nodes may need (${types}). Before you delete its call or empty its input, move them out, or let go of the whole with one removed block from ${module}.`;
  });
}
