import { Data } from "../../core/data";
import { Resource } from "../model";
import { asText, canonical, objectsIn, valueAt } from "../values";
import { blockAt, Evaluator } from "./evaluator";
import { ignoredPaths, withLiveValues } from "./ignored";
import { instancesOf } from "./instances";

/** The JSON of each stack, by its name. One with no name is the only one. */
export type Stacks = ReadonlyMap<string, Data>;

type Doubt = NonNullable<Resource["doubts"]>[number];

/** One stack in one synth. */
interface Side {
  readonly config: Data;
  readonly evaluator: Evaluator;
}

/** A resource on one side. */
interface Written {
  readonly side: Side;
  readonly block: Data;
  readonly values: Data;
}

const MAY_HOLD_POOLS = /eks|aks|node|pool|rosa|cce|flux|kubernetes|openshift/i;

export function compareSynths(before: Stacks, after: Stacks): Resource[] {
  const names = [...new Set([...before.keys(), ...after.keys()])];
  const moves = new Map(names.map((name) => [name, movesIn(before.get(name) ?? {}, after.get(name) ?? {})]));
  const sidesOf = (stacks: Stacks, earlier?: ReadonlyMap<string, Side>): Map<string, Side> => {
    const sides = new Map<string, Side>();
    for (const name of names) {
      const config = stacks.get(name) ?? {};
      const moved = (address: string): string => (stacks === before && moves.get(name)?.get(address)) || address;
      const origins = new Map(Array.from(moves.get(name) ?? [], ([from, to]) => [to, from]));
      const evaluator = new Evaluator(
        config,
        moved,
        (other) => sides.get(other)?.evaluator,
        (address) => earlier?.get(name)?.evaluator.argumentsOf(origins.get(address) ?? address),
      );
      sides.set(name, { config, evaluator });
    }
    return sides;
  };
  const old = sidesOf(before);
  const wanted = sidesOf(after, old);
  return names.flatMap((name) => {
    const [from, to] = [old.get(name), wanted.get(name)] as Side[];
    const formerly = new Map(
      addressesIn(from.config).map((address) => [moves.get(name)?.get(address) ?? address, address]),
    );
    const find = (side: Side, address: string | undefined): Written | undefined => {
      const block = address === undefined ? undefined : blockOf(side.config, address);
      return block && { side, block, values: valuesOf(address as string, side) };
    };
    const pairOf = (address: string): (Written | undefined)[] => [find(from, formerly.get(address)), find(to, address)];
    const stack = names.length > 1 ? name : undefined;
    const makesAny = (address: string): boolean =>
      pairOf(address).some((each) => each && instancesOf(each.block, each.side.evaluator) !== 0);
    return [...new Set([...formerly.keys(), ...addressesIn(to.config)])].filter(makesAny).map((address) => ({
      ...resourceOf(address, pairOf, to.config),
      stack,
    }));
  });
}

function resourceOf(address: string, pairOf: (address: string) => (Written | undefined)[], later: Data): Resource {
  const [old, wanted] = pairOf(address);
  const { block, side, values } = (wanted ?? old) as Written;
  const [kind] = address.split(".");
  const type = kind === "module" && !MAY_HOLD_POOLS.test(`${address} ${String(values.source)}`) ? "other module" : kind;
  const lifecycle = blockAt(block, "lifecycle");
  const common = {
    address,
    type,
    isPlanned: false,
    provider: String(block.provider ?? "").split(".")[1] ?? "",
    providerSettings: providerOf(block, type, side),
    configured: wanted?.values,
    mentions: (pattern: RegExp) =>
      [old, wanted].some(
        (each) => each && pattern.test(each.side.evaluator.textBehind(each.block) + asText(each.values)),
      ),
    instances: old && instancesOf(old.block, old.side.evaluator),
  };
  if (!wanted) {
    // A size that is left to an autoscaler is no longer what the code says.
    const before = withLiveValues(
      values,
      ignoredPaths(lifecycle, [values]).filter(([key]) => key === "scaling_config"),
    );
    return { ...common, action: isForgotten(address, later) ? "forget" : "delete", before };
  }
  if (!old) {
    const isImported = objectsIn(later.import).some(({ to }) => to === address);
    const doubts = isImported
      ? [{ attribute: "(imported)", reason: "only a plan shows how the running one differs" }]
      : [];
    return { ...common, action: "create", after: wanted.values, doubts };
  }

  const both = [old.values, wanted.values];
  const [ignoredBefore, ignoredNow] = [old, wanted].map((each) => ignoredPaths(blockAt(each.block, "lifecycle"), both));
  const before = withLiveValues(old.values, [...ignoredBefore, ...ignoredNow]);
  const after = withLiveValues(wanted.values, ignoredNow);
  const doubts = doubtsOf(type, old, wanted, asText(before) === asText(after));
  const replacedBecause = triggerOf(lifecycle, pairOf);
  const isSame = doubts.length === 0 && asText(before) === asText(after);
  return {
    ...common,
    action: replacedBecause ? "replace" : isSame ? "none" : "update",
    before,
    after,
    doubts,
    replacedBecause,
    createsFirst: lifecycle?.create_before_destroy === true,
    preventsDestroy: lifecycle?.prevent_destroy === true,
  };
}

function valuesOf(address: string, { evaluator }: Side): Data {
  const values = evaluator.argumentsOf(address) ?? {};
  if (!address.startsWith("aws_launch_template.")) return values;
  // A node group names its template and follows it by these.
  const [id, latest_version] = ["id", "latest_version"].map((name) => evaluator.expression(`${address}.${name}`));
  return { ...values, id, latest_version };
}

function doubtsOf(type: string, old: Written, wanted: Written, looksSame: boolean): Doubt[] {
  const differs = (read: (written: Written) => unknown): boolean =>
    asText(canonical(read(old))) !== asText(canonical(read(wanted)));
  const meta =
    (name: string) =>
    (written: Written): unknown =>
      written.side.evaluator.value(valueAt(written.block, name));
  const place = ({ block, side }: Written): unknown[] => {
    const settings = providerOf(block, type, side);
    return [
      "region",
      "subscription_id",
      "url",
      "host",
      "config_context",
      "kubernetes.host",
      "kubernetes.config_context",
    ].map((name) => valueAt(settings, name) ?? "");
  };
  const doubts: [boolean, string, string][] = [
    [differs(meta("count")), "count", "only a plan shows which instances come and go"],
    [differs(meta("for_each")), "for_each", "only a plan shows which instances come and go"],
    [differs(place), "provider", "it may now be looked for in another account, region or cluster"],
    [
      looksSame && differs(({ values }) => values) && differs(meta("lifecycle.postcondition")),
      "lifecycle.postcondition",
      "the edit is of an ignored argument, and fails the plan unless the running one has it already",
    ],
  ];
  return doubts.filter(([holds]) => holds).map(([, attribute, reason]) => ({ attribute, reason }));
}

/** A resource that is new triggers nothing. */
function triggerOf(
  lifecycle: Data | undefined,
  pairOf: (address: string) => (Written | undefined)[],
): string | undefined {
  const fired = [lifecycle?.replace_triggered_by ?? []]
    .flat()
    .map(String)
    .find((reference) => {
      const [, address = "", path] = /^(?:\$\{)?([\w-]+\.[\w-]+)(?:\.(\w+))?/.exec(reference) ?? [];
      const [old, wanted] = pairOf(address);
      // A plan leaves a template's version unknown even after an edit that makes none.
      const isSeen = path && path !== "latest_version" && [old, wanted].some((each) => each && path in each.values);
      const read = ({ values }: Written): string => asText(canonical(isSeen ? values[path] : values));
      return old && wanted && read(old) !== read(wanted);
    });
  return fired && `${fired}, which is in its replace_triggered_by, changes`;
}

function providerOf(block: Data, type: string, { config, evaluator }: Side): Data | undefined {
  const [name, alias] = String(block.provider ?? type.split("_")[0]).split(".");
  const settings = objectsIn(blockAt(config, "provider")?.[name]).find((each) => each.alias === alias);
  return settings && (evaluator.value(settings) as Data);
}

function blockOf(config: Data, address: string): Data | undefined {
  const parts = address.split(".");
  return blockAt(config, ...(parts[0] === "module" ? parts : ["resource", ...parts]));
}

function addressesIn(config: Data): string[] {
  const groups = [...Object.entries(blockAt(config, "resource") ?? {}), ["module", config.module] as const];
  return groups
    .flatMap(([type, byName]) => Object.keys(objectsIn(byName)[0] ?? {}).map((name) => `${type}.${name}`))
    .filter((address) => blockOf(config, address));
}

/** Where each resource of the earlier synth has moved. */
function movesIn(before: Data, after: Data): Map<string, string> {
  const steps = new Map(objectsIn(after.moved).map(({ from, to }) => [String(from), String(to)]));
  const destination = (address: string, left: number): string => {
    const next = steps.get(address);
    return next === undefined || left === 0 ? address : destination(next, left - 1);
  };
  return new Map(
    addressesIn(before)
      .filter((address) => steps.has(address))
      .map((address) => [address, destination(address, steps.size)]),
  );
}

function isForgotten(address: string, config: Data): boolean {
  return objectsIn(config.removed).some(
    (block) => block.from === address && valueAt(block, "lifecycle.destroy") === false,
  );
}
