import { Constraints } from "./fields";
import { Store } from "./store";
import { Dialect } from "./validate";
import { refuse, Values } from "./values";

export interface Context {
  store: Store;
  /** The provider block that the call came through. */
  settings: Values;
}

/** How one resource type departs from "what is written is what is read". Each hook can `refuse`. */
export interface Behaviour {
  /** The attributes that tell one object from another. By default, `id`. */
  identity?: string[];
  /** Arguments that a read leaves as the state has them, so that an import lacks them and drift in them is unseen. */
  notReadBack?: string[];
  /** Edits the plan in place. */
  plan?(planned: Values, change: { prior: Values | null; config: Values }, context: Context): void;
  /** Sets what the cloud computes, in place, on every new or updated object. Seeded ones are included. */
  fill?(values: Values, context: Context): void;
  /** Runs before a create. It can return an existing object, which is then updated instead. */
  create?(wanted: Values, context: Context): Values | void;
  /** Runs before an update, and can edit what will be stored. */
  update?(wanted: Values, stored: Values, context: Context): void;
  delete?(stored: Values, context: Context): void;
  /** The attributes that read back other than they are stored. */
  read?(stored: Values, state: Values): Values;
  /** The criteria that find the object of an import id. A type without this cannot be imported. */
  importId?(id: string): Values;
}

type ConstraintsByType = Record<string, { arguments: Constraints }>;

/** All that a stand-in knows about one provider. */
export interface Model {
  /** Such as `registry.terraform.io/hashicorp/aws`. */
  source: string;
  dialect: Dialect;
  /** The provider's entry in the output of `terraform providers schema -json`. */
  schema: any;
  constraints?: {
    provider?: { arguments: Constraints };
    resources?: ConstraintsByType;
    data_sources?: ConstraintsByType;
  };
  resources?: Record<string, Behaviour>;
  dataSources?: Record<string, (config: Values, context: Context) => Values>;
}

/** An `importId` hook for ids that are attributes joined by a separator. */
export function joinedBy(separator: string, ...names: string[]): (id: string) => Values {
  return (id) => {
    const parts = id.split(separator);
    if (parts.length !== names.length || parts.includes("")) {
      refuse(`an import id must be ${names.map((name) => `<${name}>`).join(separator)}, not "${id}"`);
    }
    return Object.fromEntries(names.map((name, at) => [name, parts[at]]));
  };
}
