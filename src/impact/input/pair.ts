import { existsSync } from "node:fs";
import { join } from "node:path";
import { Data, isPlainObject } from "../../core/data";
import { isFolder } from "../../core/input";
import { ClusterObjects, Resource } from "../model";
import { objectsIn, textAt } from "../values";
import { documentsIn, kindOf } from "./documents";
import { about, SHOW_COMMAND, Source, textOf, UnusableInput } from "./source";
import { compareSynths, Stacks } from "./synth";

const STACK_FILE = "cdk.tf.json";

/** `isWhole` is for a cdktf.out folder, in which a stack that is missing has been removed. */
type Side = { readonly stacks: Stacks; readonly isWhole: boolean } | { readonly manifests: Source };

export function readPair(before: Source, after: Source): { resources?: Resource[]; clusters?: ClusterObjects[] } {
  const [old, wanted] = [before, after].map(readSide);
  if ("stacks" in old && "stacks" in wanted) {
    const [a, b] =
      old.isWhole && wanted.isWhole ? [old.stacks, wanted.stacks] : matched(old.stacks, wanted.stacks, after);
    return { resources: compareSynths(a, b) };
  }
  if ("manifests" in old && "manifests" in wanted) {
    const { compareManifests } = require("./manifests") as typeof import("./manifests");
    return { clusters: compareManifests(old.manifests, wanted.manifests) };
  }
  const [synth, other] = "stacks" in old ? [before, after] : [after, before];
  throw new UnusableInput(other.name, `it is not a synth's output, and ${synth.name} is; give two of one kind`);
}

function readSide(source: Source): Side {
  const { name } = source;
  if (source.text === undefined && about(name, () => isFolder(name))) return readFolder(source);
  const text = textOf(source);
  const [document] = /^\s*(apiVersion|kind|---|#)/.test(text) ? [] : documentsIn(text);
  const kind = document ? kindOf(document) : "other";
  if (kind === "synth") return { stacks: new Map([[stackNameOf(document), document]]), isWhole: false };
  if (kind !== "other") {
    const hint =
      kind === "plan"
        ? "a plan, which holds both sides; run: managed-k8s impact PLAN"
        : `neither a synth's output nor manifests; for a plan, run: ${SHOW_COMMAND}`;
    throw new UnusableInput(name, `it is ${hint}`);
  }
  if (/\.tf$/.test(name)) throw asHcl(name);
  if (/\.tf\.json$/.test(name))
    throw new UnusableInput(name, "its JSON is cut short or damaged; run cdktf synth again");
  return { manifests: { name, text } };
}

function readFolder(source: Source): Side {
  const inside = (...parts: string[]): string => join(source.name, ...parts);
  if (existsSync(inside("stacks")) && existsSync(inside("manifest.json"))) {
    // The folder may still hold stacks that the app no longer has.
    const [manifest] = documentsIn(textOf({ name: inside("manifest.json") }));
    if (!isPlainObject(manifest?.stacks))
      throw new UnusableInput(inside("manifest.json"), "it lists no stacks; run cdktf synth again");
    const names = Object.keys(manifest.stacks);
    return { stacks: new Map(names.map((name) => [name, readStack(inside("stacks", name))])), isWhole: true };
  }
  if (existsSync(inside(STACK_FILE)) || existsSync(inside("cdk.tf"))) {
    const stack = readStack(source.name);
    return { stacks: new Map([[stackNameOf(stack), stack]]), isWhole: false };
  }
  if (existsSync(inside("cdktf.json"))) {
    throw new UnusableInput(source.name, "it is an app's folder; run cdktf synth there, and give its cdktf.out");
  }
  return { manifests: source };
}

function readStack(folder: string): Data {
  const name = join(folder, STACK_FILE);
  if (!existsSync(name) && existsSync(join(folder, "cdk.tf"))) throw asHcl(folder);
  const side = readSide({ name });
  if ("manifests" in side) throw new UnusableInput(name, "it is not a synth's output");
  return [...side.stacks.values()][0];
}

function asHcl(name: string): Error {
  return new UnusableInput(name, "it is HCL; run cdktf synth without --hcl, or give a plan");
}

function stackNameOf(document: Data): string {
  return textAt(objectsIn(document["//"])[0], "metadata.stackName") ?? "";
}

/** With one stack on a side, only that one is compared, whatever two single ones are called. */
function matched(before: Stacks, after: Stacks, source: Source): Stacks[] {
  if (before.size === 1 && after.size === 1)
    return [before, after].map((stacks) => new Map([["", [...stacks.values()][0]]]));
  const [[name]] = before.size === 1 ? before : after;
  return [before, after].map((stacks) => {
    const stack = stacks.get(name);
    if (!stack) throw new UnusableInput(source.name, `the two have no stack of one name; give the same stack of each`);
    return new Map([["", stack]]);
  });
}
