import { TerraformProvider, Token, Tokenization } from "cdktf";
import { SHAPES } from "../generated/shapes";
import { changedByTerraform, hiddenByToken, unknownProp, wrongType } from "./core-rules";
import { Data, isPlainObject } from "./data";
import { Problems } from "./problems";
import { entryPath, Finding, RuleInfo } from "./rule";
import { Field, ValueType } from "./shape-types";
import { closest, suggest } from "./spelling";
import { isWellFormed, plainValue } from "./template";
import { isValidUnicode, survivesTerraform } from "./text";
import { isToken, lazy, literalText, splitTokens } from "./tokens";

const TYPE_TAG = Symbol.for("cdktf-managed-k8s.type");
const UNREADABLE = Symbol("unreadable");

/** Marks an instance of one of our classes. Unlike `instanceof`, this holds across copies of the library. */
export function tagInstance(instance: object, className: string): void {
  Object.defineProperty(instance, TYPE_TAG, { value: className });
}

/** Props as the rest of the library may trust them. */
export interface ReadProps<T> {
  /** A copy without what was wrong. Throws all that was if a required prop is among it, as nothing can go on. */
  orThrow(owner: string): T;
  /** Adds what was wrong to a construct's problems. */
  reportTo(problems: Problems): void;
}

/**
 * Checks props against their declared types, for callers that no compiler has checked.
 *
 * In the copy, null is unset, each token has the form of its prop's type, and a raw `"${var.x}"` outside
 * content has become a token. From here on, every string is text.
 */
export function readProps<T>(props: T, struct: string): ReadProps<T> {
  const reader = new PropsReader();
  const copy = reader.read(props, { struct }, "", {});
  const reportTo = (problems: Problems): void => {
    for (const [rule, finding] of reader.faults) problems.add(rule, { ...finding, path: finding.path || "props" });
    problems.skip(reader.unreadPaths);
  };
  const orThrow = (owner: string): T => {
    if (copy !== UNREADABLE) return copy as T;
    const problems = new Problems(owner);
    reportTo(problems);
    throw problems.toError();
  };
  return { orThrow, reportTo };
}

type Traits = Omit<Field, "type">;

class PropsReader {
  public readonly faults: [RuleInfo, Finding][] = [];
  public readonly unreadPaths: string[] = [];

  public read(value: unknown, type: ValueType, path: string, traits: Traits): unknown {
    if (type === "any") return value;
    if (typeof type === "object" && "instance" in type) {
      return isInstance(value, type.instance) ? value : this.mistyped(value, type, path, traits);
    }
    if (typeof value === "string") this.checkText(value, path, traits);
    if (value === "" && type === "string" && !traits.content && !traits.mayBeEmpty) {
      return this.refuse(wrongType, { path, value, fix: "give a string that is not empty" });
    }
    if (typeof value === "string" && !traits.content && literalText(value).includes("${")) {
      return this.readTemplate(value, type, path, traits);
    }
    if (isToken(value)) return this.readToken(value, type, path, traits);
    if (typeof type === "string") {
      const fits = typeof value === type && (type !== "number" || Number.isFinite(value));
      return fits ? value : this.mistyped(value, type, path, traits);
    }
    if ("enum" in type) {
      return Object.values<unknown>(type.members).includes(value) ? value : this.mistyped(value, type, path, traits);
    }
    if ("list" in type) {
      return Array.isArray(value)
        ? this.readList(value, type.list, path, traits)
        : this.mistyped(value, type, path, traits);
    }
    if ("map" in type) {
      return isPlainObject(value)
        ? this.readMap(value, type.map, path, traits)
        : this.mistyped(value, type, path, traits);
    }
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    return isObject ? this.readStruct(value as Data, type.struct, path) : this.mistyped(value, type, path, traits);
  }

  private checkText(text: string, path: string, { content, sensitive }: Traits): void {
    const isKept = content === "bytes" && !isToken(text) ? isValidUnicode(text) : survivesTerraform(text);
    if (!isKept) this.faults.push([changedByTerraform, sensitive ? { path } : { path, value: text }]);
  }

  private readTemplate(template: string, type: ValueType, path: string, traits: Traits): unknown {
    const text = plainValue(template);
    if (text !== undefined) return this.read(text, type, path, { ...traits, content: "text" });
    if (isWellFormed(template)) return this.readToken(Token.asString(lazy(() => template)), type, path, traits);
    const fix = "close the ${…} around an expression, or write $${ for text";
    return this.refuse(wrongType, { path, value: template, fix });
  }

  private readToken(token: unknown, type: ValueType, path: string, traits: Traits): unknown {
    // Only these can stand for any type. A list token in a string's place, say, is a mistake.
    const isUntyped =
      Tokenization.isResolvable(token) || (typeof token === "string" && splitTokens(token).length === 1);
    if (type === "string" && typeof token !== "object") return String(token);
    if (type === "string" && isUntyped) return Token.asString(token);
    if (type === "number" && (isUntyped || typeof token === "number")) return Token.asNumber(token);
    if (typeof type === "object" && "list" in type && type.list === "string") {
      if (isUntyped || Array.isArray(token)) return Token.asList(token);
    } else if (typeof type === "object" && "map" in type && type.map === "string") {
      if (isUntyped) return Token.asStringMap(token);
      if (isPlainObject(token)) {
        const fix = "a token map cannot be spread; combine maps with Fn.merge";
        return Object.keys(token).length === 1 ? token : this.refuse(wrongType, { path, fix });
      }
    } else if (type !== "string" && type !== "number") {
      const isScalar = type === "boolean" || (typeof type === "object" && "enum" in type);
      const fix = isScalar ? `it is needed at synth, so give ${describeType(type)}` : undefined;
      return this.refuse(hiddenByToken, { path, value: token, fix });
    }
    return this.mistyped(token, type, path, traits);
  }

  private readList(list: unknown[], type: ValueType, path: string, traits: Traits): unknown {
    if (list.some((item) => typeof item === "string" && isToken([item]))) {
      return this.refuse(wrongType, { path, fix: "a token list cannot be spread; combine lists with Fn.concat" });
    }
    const items = Array.from(list, (item, index) => this.read(item, type, `${path}[${index}]`, traits));
    return items.includes(UNREADABLE) ? UNREADABLE : items;
  }

  private readMap(map: Data, type: ValueType, path: string, traits: Traits): unknown {
    const entryTraits = { ...traits, mayBeEmpty: true };
    const entries = Object.entries(map).map(([key, item]) => [
      this.read(key, "string", entryPath(path, key), entryTraits),
      this.read(item, type, entryPath(path, key), entryTraits),
    ]);
    return Object.fromEntries(entries.filter((entry) => !entry.includes(UNREADABLE)));
  }

  private readStruct(struct: Data, name: string, path: string): unknown {
    const fields = SHAPES[name];
    const prefix = path && `${path}.`;
    for (const key of Object.keys(struct)) {
      if (Object.hasOwn(fields, key) || struct[key] === undefined) continue;
      this.refuse(unknownProp, { path: prefix + key, fix: `there is no such prop; ${suggestProp(key, name)}` });
    }
    const copy: Data = {};
    let isComplete = true;
    for (const key in fields) {
      const field = fields[key];
      const value = struct[key] ?? undefined;
      if (value === undefined && !field.required) continue;
      const read = this.read(value, field.type, prefix + key, field);
      if (read !== UNREADABLE) copy[key] = read;
      else this.unreadPaths.push(prefix + key);
      if (read === UNREADABLE && field.required) isComplete = false;
    }
    return isComplete ? copy : UNREADABLE;
  }

  private mistyped(value: unknown, type: ValueType, path: string, traits: Traits): symbol {
    const isScalar = ["undefined", "string", "number", "boolean"].includes(typeof value) || value === null;
    const wanted = `give ${describeType(type)}`;
    if (isScalar && !traits.sensitive) return this.refuse(wrongType, { path, value, fix: wanted });
    // What is inside an object is not shown, as it may be secret.
    return this.refuse(wrongType, { path, fix: `${wanted}, not ${describeValue(value)}` });
  }

  private refuse(rule: RuleInfo, finding: Finding): symbol {
    this.faults.push([rule, finding]);
    return UNREADABLE;
  }
}

function isInstance(value: unknown, className: string): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (className === "TerraformProvider") return TerraformProvider.isTerraformProvider(value);
  if (className === "ITerraformDependable") return "fqn" in value;
  return (value as Record<symbol, unknown>)[TYPE_TAG] === className;
}

/** Looks in the struct first, then one level down: `amiType` belongs in `eks`. */
function suggestProp(key: string, struct: string): string {
  const names = Object.keys(SHAPES[struct]);
  const nested = Object.entries(SHAPES[struct]).find(
    ([, { type }]) => typeof type === "object" && "struct" in type && Object.hasOwn(SHAPES[type.struct], key),
  );
  return nested && !closest(key, names) ? `did you mean ${nested[0]}.${key}?` : suggest(key, names);
}

function describeType(type: ValueType): string {
  if (typeof type === "string") return type === "boolean" ? "true or false" : `a ${type}`;
  if ("list" in type) return `a list, each item ${describeType(type.list)}`;
  if ("map" in type) return `a map, each value ${describeType(type.map)}`;
  if ("struct" in type) return `an object with props from: ${Object.keys(SHAPES[type.struct]).join(", ")}`;
  if ("instance" in type)
    return type.instance === "ITerraformDependable" ? "a resource or construct" : `a ${type.instance}`;
  const members = Object.entries(type.members).map(([name, value]) => `${type.enum}.${name} ("${value}")`);
  return `one of ${members.join(", ")}`;
}

function describeValue(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" ? "an object of this kind" : `a ${typeof value}`;
}
