import { Field } from "../stand-in/fields";
import { isCollection, mapValues, Values } from "../stand-in/values";

/** A resource or a block, with the difference between attributes and blocks that Terraform's JSON leaves to the schema. */
export interface Body {
  attributes: Values;
  blocks: Record<string, Body[]>;
}

const META_ARGUMENTS_TO_KEEP = ["count", "for_each"];

export function bodyOf(fields: Field[], json: Values): Body {
  const body: Body = { attributes: {}, blocks: {} };
  for (const [name, value] of Object.entries(json)) {
    const field = fields.find((candidate) => candidate.name === name);
    if (field?.isBlock) body.blocks[name] = [value].flat().map((element) => bodyOf(field.children!, element));
    else if (field || META_ARGUMENTS_TO_KEEP.includes(name)) body.attributes[name] = value;
  }
  return body;
}

export function toJson({ attributes, blocks }: Body): Values {
  return { ...attributes, ...mapValues(blocks, (elements) => elements.map(toJson)) };
}

export function toHcl(header: string, { attributes, blocks }: Body): string {
  const lines = [
    ...Object.entries(attributes).map(([name, value]) => `${name} = ${expression(value)}`),
    ...Object.entries(blocks).flatMap(([name, elements]) => elements.map((element) => toHcl(name, element))),
  ];
  return `${header} {\n${lines.join("\n")}\n}`;
}

function expression(value: unknown): string {
  if (typeof value === "string") return template(value);
  if (Array.isArray(value)) return `[${value.map(expression).join(", ")}]`;
  if (!isCollection(value)) return String(value);
  const entries = Object.entries(value).map(([key, element]) => `${template(key)} = ${expression(element)}`);
  return `{ ${entries.join(", ")} }`;
}

/** Escapes the text around each `${…}`, and leaves the inside as it is. */
function template(text: string): string {
  let depth = 0;
  const pieces = text.split(/(\$\$\{|\$\{|[{}])/).map((piece) => {
    if (depth === 0 && piece !== "${") return JSON.stringify(piece).slice(1, -1);
    if (piece.endsWith("{")) depth++;
    if (piece === "}") depth--;
    return piece;
  });
  return `"${pieces.join("")}"`;
}
