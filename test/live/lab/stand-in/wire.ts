import { decode, encode, ExtData } from "@msgpack/msgpack";
import { Field, holdsOne, mapFields, shaped } from "./fields";
import { isSet, mapValues, Path, UNKNOWN, Values } from "./values";

const NESTING = { single: 1, list: 2, set: 3, map: 4, group: 5 };
const UNKNOWN_ON_WIRE = new ExtData(0, new Uint8Array(1));

export function wireBlock(fields: Field[]): { attributes: object[]; blocks: object[] } {
  const attribute = ({ type, children, nesting, ...flags }: Field) => ({
    ...flags,
    type: type && Buffer.from(JSON.stringify(type)),
    inner: children && { ...wireBlock(children), nesting: NESTING[nesting!] },
  });
  const block = ({ children, nesting, deprecated, ...limits }: Field) => ({
    ...limits,
    block: { ...wireBlock(children!), deprecated },
    nesting: NESTING[nesting!],
  });
  return {
    attributes: fields.filter(({ isBlock }) => !isBlock).map(attribute),
    blocks: fields.filter(({ isBlock }) => isBlock).map(block),
  };
}

export function wirePath(path: Path): object {
  return { steps: path.map((step) => (typeof step === "number" ? { index: step } : { name: step })) };
}

export function fromWire(fields: Field[], { msgpack }: { msgpack: Buffer }): any {
  return convert(decode(msgpack), objectType(fields), (leaf, type) => {
    if (leaf instanceof ExtData) return UNKNOWN;
    return type === "number" ? Number(leaf) : leaf;
  });
}

export function toWire(fields: Field[], values: Values | null): { msgpack: Buffer } {
  const plain = convert(values && shaped(fields, values), objectType(fields), (leaf, type) => {
    if (leaf === UNKNOWN) return UNKNOWN_ON_WIRE;
    // Terraform's 0.1 is more exact than a float's, so fractions travel as text.
    return type === "number" && !Number.isSafeInteger(leaf) ? String(leaf) : leaf;
  });
  return { msgpack: Buffer.from(encode(plain)) };
}

function objectType(fields: Field[]): unknown {
  const typeOf = (field: Field) => {
    if (!field.children) return field.type;
    return holdsOne(field) ? objectType(field.children) : [field.nesting, objectType(field.children)];
  };
  return ["object", mapFields(fields, typeOf)];
}

function convert(value: any, type: any, convertLeaf: (leaf: any, type: unknown) => unknown): unknown {
  if (!isSet(value)) return null;
  if (typeof type === "string" || value === UNKNOWN || value instanceof ExtData) return convertLeaf(value, type);
  const [kind, inner] = type;
  if (kind === "object") return mapValues(inner, (member, name) => convert(value[name], member, convertLeaf));
  if (kind === "map") return mapValues(value, (element) => convert(element, inner, convertLeaf));
  return value.map((element: unknown, at: number) =>
    convert(element, kind === "tuple" ? inner[at] : inner, convertLeaf),
  );
}
