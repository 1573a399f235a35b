import { withoutInstanceKeys } from "../../core/addresses";
import { Data, isPlainObject, leavesOf } from "../../core/data";
import { Action, Resource } from "../model";
import { KNOWN_AFTER_APPLY, secretValue } from "../opaque";
import { ImpactChange, ImpactEffect } from "../report";
import { argumentOf, objectsIn, valueAt } from "../values";

interface ResourceChange {
  readonly address: string;
  readonly module_address?: string;
  readonly mode?: string;
  readonly type: string;
  readonly name?: string;
  readonly deposed?: string;
  readonly action_reason?: string;
  readonly change: Data & { readonly actions: unknown[] };
}

export interface ReadPlan {
  readonly resources: Resource[];
  /** The text of sensitive variables, and of each sensitive value that has been read so far. */
  readonly secrets: ReadonlySet<string>;
  /** What the plan itself says that it lacks. */
  readonly incompleteness: ImpactChange[];
}

const ACTIONS: Readonly<Record<string, Action | undefined>> = {
  "no-op": "none",
  read: "none",
  create: "create",
  update: "update",
  delete: "delete",
  forget: "forget",
  "delete,create": "replace",
  "create,delete": "replace",
  "forget,create": "create",
  "create,forget": "create",
};

/** Most of a large plan stays as it is. Of that, only these types can bear on what changes. */
const MAY_BE_CONTEXT = /eks|launch_template|kube|rhcs|cce|helm|flux|file/;

const REASONS: Readonly<Record<string, string | undefined>> = {
  replace_because_tainted: "it is tainted, as an earlier apply failed",
  replace_by_request: "the plan was made with -replace",
  replace_by_triggers: "something in its replace_triggered_by changes",
};

export function readPlan(plan: Data): ReadPlan {
  const secrets = new Set(sensitiveVariables(plan));
  const changes = ((plan.resource_changes ?? []) as ResourceChange[]).filter(
    ({ mode, type, change }) => mode !== "data" && (change.actions[0] !== "no-op" || MAY_BE_CONTEXT.test(type)),
  );
  const providerOf = providersIn(plan);
  return {
    resources: changes.map((change) => resourceOf(change, secrets, providerOf)),
    secrets,
    incompleteness: incompletenessOf(plan),
  };
}

/** Most of a large plan is never looked at, so values are read only when they are asked for. */
function resourceOf(
  found: ResourceChange,
  secrets: Set<string>,
  providerOf: (found: ResourceChange) => string,
): Resource {
  const { address, type, deposed, change } = found;
  const actions = change.actions.join();
  const action = Object.hasOwn(ACTIONS, actions) ? ACTIONS[actions] : undefined;
  let sides: { before?: Data; after?: Data } | undefined;
  const side = (name: "before" | "after"): Data | undefined => (sides ??= sidesOf(change, secrets))[name];
  return {
    address: deposed ? `${address} (deposed ${deposed})` : address,
    type,
    action: action ?? "update",
    isPlanned: true,
    createsFirst: actions === "create,delete",
    replacedBy: action === "replace" ? pathsIn(change.replace_paths) : undefined,
    replacedBecause: REASONS[String(found.action_reason)],
    doubts: action ? undefined : [{ attribute: "(action)", reason: "Terraform plans an action that we do not know" }],
    mentions: (pattern) => pattern.test(JSON.stringify([change.before, action !== "none" && change.after])),
    get provider(): string {
      return providerOf(found);
    },
    get before(): Data | undefined {
      return side("before");
    },
    get after(): Data | undefined {
      return side("after");
    },
    get configured(): Data | undefined {
      return side("after");
    },
  };
}

/** What is sensitive on one side is hidden on the other too, where the two can be matched. */
function sidesOf(change: Data, secrets: Set<string>): { before?: Data; after?: Data } {
  const hide = (value: unknown): unknown => {
    if (value === null || value === undefined || value === "") return value;
    if (typeof value === "string" && value.startsWith("\uFDD0")) return value;
    if (typeof value === "string") secrets.add(value);
    return secretValue(value);
  };
  const masked = (values: unknown, own: unknown, other: unknown): unknown =>
    marked(marked(values, objectMask(own, values), hide), objectMask(other, values), hide, true);
  const before = masked(change.before, change.before_sensitive, change.after_sensitive);
  const known = masked(change.after, change.after_sensitive, change.before_sensitive);
  const after = isPlainObject(known)
    ? marked(known, objectMask(change.after_unknown, known), () => KNOWN_AFTER_APPLY)
    : undefined;
  return { before: isPlainObject(before) ? before : undefined, after: isPlainObject(after) ? after : undefined };
}

/** A mask of `true` for the whole, as one for each argument. */
function objectMask(mask: unknown, values: unknown): unknown {
  return mask === true && isPlainObject(values)
    ? Object.fromEntries(Object.keys(values).map((key) => [key, true]))
    : mask;
}

/** A copy with `mark` wherever the mask has `true`. What has none is shared. */
function marked(
  value: unknown,
  mask: unknown,
  mark: (value: unknown) => unknown,
  needsSameLength: boolean = false,
): unknown {
  if (mask === true) return mark(value);
  if (typeof mask !== "object" || mask === null || typeof value !== "object" || value === null) return value;
  if (needsSameLength && Array.isArray(value) && value.length !== (mask as unknown[]).length) return value;
  let copy = value as Data;
  for (const [key, inner] of Object.entries(mask)) {
    if (key === "__proto__") continue;
    const item = marked(copy[key], inner, mark, needsSameLength);
    if (item === copy[key]) continue;
    if (copy === value) copy = (Array.isArray(value) ? [...value] : { ...value }) as Data;
    copy[key] = item;
  }
  return copy;
}

function pathsIn(paths: unknown): string[] {
  const lists = Array.isArray(paths) ? paths.filter(Array.isArray) : [];
  return lists.map((steps) => steps.filter((step) => typeof step === "string").join("."));
}

function sensitiveVariables(plan: Data): string[] {
  const declared = objectsIn(valueAt(plan, "configuration.root_module.variables"))[0] ?? {};
  return Object.entries(declared)
    .filter(([, variable]) => argumentOf(variable, "sensitive") === true)
    .flatMap(([name]) => [...leavesOf(argumentOf(argumentOf(plan.variables, name), "value"))])
    .filter(([path, leaf]) => typeof leaf === "string" && !path.endsWith(leaf))
    .map(([, leaf]) => leaf as string);
}

/** The providers of one cluster usually share an alias, so only that and the module count. */
function providersIn(plan: Data): (found: ResourceChange) => string {
  const byModule = new Map<string, Map<unknown, unknown>>();
  return ({ module_address = "", type, name }) => {
    const calls = withoutInstanceKeys(module_address);
    if (!byModule.has(calls)) {
      const module = calls
        .split(".")
        .filter((_, position) => position % 2 === 1)
        .reduce(
          (parent, call) => argumentOf(argumentOf(argumentOf(parent, "module_calls"), call), "module"),
          valueAt(plan, "configuration.root_module"),
        );
      byModule.set(
        calls,
        new Map(objectsIn(argumentOf(module, "resources")).map((each) => [each.address, each.provider_config_key])),
      );
    }
    return String(byModule.get(calls)?.get(`${type}.${name}`) ?? "").replace(/(^|:)[\w-]+(\.|$)/, "$1");
  };
}

function incompletenessOf({ errored, deferred_changes }: Data): ImpactChange[] {
  const reason =
    errored === true
      ? "the plan failed, so it shows only some of the changes"
      : objectsIn(deferred_changes).length > 0
        ? "the plan leaves some resources to a later one"
        : undefined;
  const effect = ImpactEffect.UNKNOWN;
  return reason
    ? [{ address: "(plan)", kind: "plan", effect, causes: [{ attribute: "(incomplete)", effect, reason }] }]
    : [];
}
