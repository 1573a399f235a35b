import { Field, holdsOne } from "../stand-in/fields";
import { isSet } from "../stand-in/values";
import { Body, toJson } from "./body";

/** A copy of a resource with one edit. */
export interface Case {
  kind: string;
  type: string;
  /** The path to the edited argument. */
  at: string;
  body: Body;
}

/** A valid resource of the configuration that the cases are put in. */
export interface Original {
  type: string;
  name: string;
  fields: Field[];
  body: Body;
}

type Edit = [kind: string, name: string, apply: (body: Body) => unknown];

/** Cases refer to this, so the configuration must declare it. */
export const UNKNOWN_VARIABLE = "later";

const WRONG_TYPE: Record<string, unknown> = { string: ["a"], number: "many", bool: "maybe" };
const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** Every edit of one resource. `samples` has a valid value, by name, for arguments that it may lack. */
export function casesFrom(original: Original, samples: Body): Case[] {
  const { type, fields, body } = original;
  const within = (here: Field[], locate: (root: Body) => Body, prefix: string): Case[] => {
    const own = [...editsOf(here, locate(body), samples), ...(prefix ? [] : referenceEdits(original))];
    const edited = own.map(([kind, name, apply]) => {
      const root = copy(body);
      apply(locate(root));
      return { kind, type, at: prefix + name, body: root };
    });
    const inner = here.flatMap(({ name, children }) =>
      (locate(body).blocks[name] ?? []).flatMap((_, index) =>
        within(children!, (root) => locate(root).blocks[name][index], `${prefix}${name}.${index}.`),
      ),
    );
    return [...edited, ...inner];
  };
  return [{ kind: "unbroken", type, at: "", body }, ...within(fields, (root) => root, "")];
}

function* editsOf(fields: Field[], body: Body, samples: Body): Generator<Edit> {
  yield ["unknown argument", "colour", ({ attributes }) => (attributes.colour = "red")];
  for (const field of fields) {
    const { name } = field;
    const set = (kind: string, value: unknown): Edit => [kind, name, ({ attributes }) => (attributes[name] = value)];
    if (body.blocks[name]?.length) yield* blockEdits(field);
    else if (isSet(body.attributes[name])) yield* attributeEdits(field, body.attributes[name]);
    else if (name === "id" || (field.computed && !field.optional)) {
      yield set("computed field set", typeof field.type === "string" ? "1" : field.type[0] === "map" ? {} : []);
      yield set("computed field null", null);
    } else if (name in samples.attributes && !field.isBlock) {
      yield set(additionKind(field, body), samples.attributes[name]);
    } else if (name in samples.blocks && field.isBlock) {
      yield [additionKind(field, body), name, ({ blocks }) => (blocks[name] = samples.blocks[name])];
    }
  }
}

function additionKind({ conflicts_with = [], exactly_one_of = [] }: Field, body: Body): string {
  const rivals = [...conflicts_with, ...exactly_one_of].map((path) => path.split(".").pop()!);
  const isKnown = (value: unknown) => isSet(value) && !JSON.stringify(value).includes("${");
  return rivals.some((name) => isKnown(toJson(body)[name])) ? "conflicting arguments" : "argument added";
}

function* attributeEdits({ name, type, required }: Field, value: unknown): Generator<Edit> {
  const set = (kind: string, other: unknown): Edit => [kind, name, ({ attributes }) => (attributes[name] = other)];
  const need = required ? "required" : "optional";
  yield [`${need} argument missing`, name, ({ attributes }) => delete attributes[name]];
  yield set(`${need} argument null`, null);
  yield set("wrong type", WRONG_TYPE[type] ?? "text");
  yield set("unknown value", `\${var.${UNKNOWN_VARIABLE}}`);
  if (typeof value === "number" || typeof value === "boolean") yield set("value as text", String(value));
  if (Array.isArray(value)) yield set("null in a list", [...value, null]);
  if (type[0] !== "map") return;
  yield [
    "attribute as block",
    name,
    ({ attributes, blocks }) => {
      delete attributes[name];
      blocks[name] = [{ attributes: { team: "web" }, blocks: {} }];
    },
  ];
}

function* blockEdits(field: Field): Generator<Edit> {
  const { name, min_items, max_items } = field;
  yield [`${min_items ? "required" : "optional"} block missing`, name, ({ blocks }) => delete blocks[name]];
  yield [
    "block as attribute",
    name,
    ({ attributes, blocks }) => {
      attributes[name] = blocks[name].map(toJson);
      delete blocks[name];
    },
  ];
  const limit = holdsOne(field) ? 1 : max_items;
  yield [
    limit ? "too many blocks" : "one more block",
    name,
    ({ blocks }) => (blocks[name] = Array((limit ?? 1) + 1).fill(blocks[name][0])),
  ];
}

/** The reference goes in `count`, which no provider judges, and only ever to the original, which has no error. */
function* referenceEdits({ type, name, fields, body }: Original): Generator<Edit> {
  if ("count" in body.attributes || "for_each" in body.attributes) return;
  const refer = (kind: string, path: string): Edit => [
    kind,
    path,
    ({ attributes }) => (attributes.count = `\${length([${type}.${name}.${path}])}`),
  ];
  for (const field of fields) {
    yield refer("reference that exists", field.name);
    yield refer("reference that does not exist", `${field.name}_x`);
    if (field.nesting !== "list") continue;
    yield refer("reference that exists", `${field.name}[0].${field.children![0].name}`);
    yield refer("reference that does not exist", `${field.name}[0].colour`);
    yield refer("reference that does not exist", `${field.name}.${field.children![0].name}`);
  }
}
