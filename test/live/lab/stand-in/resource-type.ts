import { Field, fieldsOf, mapElements, mapFields, shaped } from "./fields";
import { Behaviour, Context, Model } from "./model";
import { planAsFramework } from "./plan-framework";
import { changedWith, hasNullInList, planAsSdk, scriptBytes } from "./plan-sdk";
import { Finding, validate } from "./validate";
import { hasValue, isSet, Path, pick, refuse, same, UNKNOWN, Values } from "./values";

const GO_DURATION = /^(0|((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+)$/;
const ZERO_VALUES: Values = { string: "", number: 0, bool: false };

/** The life of one type's resources: validate, plan, apply, read and import. */
export class ResourceType {
  readonly fields: Field[];
  readonly isSdk: boolean;
  private readonly behaviour: Behaviour;

  constructor(
    private readonly model: Model,
    private readonly type: string,
  ) {
    this.fields = fieldsOf(model.schema.resource_schemas[type].block, model.constraints?.resources?.[type]?.arguments);
    this.isSdk = model.dialect === "sdk";
    this.behaviour = model.resources?.[type] ?? {};
  }

  validate(config: Values): Finding[] {
    return validate(this.model.dialect, this.fields, config);
  }

  plan(prior: Values | null, proposed: Values, config: Values, context: Context): { planned: Values; replace: Path[] } {
    const { fields } = this;
    if (this.isSdk && hasNullInList(proposed)) refuse("a list has a null in it");
    const planned = this.isSdk ? planAsSdk(fields, prior, proposed) : planAsFramework(fields, prior, proposed, config);
    this.behaviour.plan?.(planned, { prior, config }, context);
    if (this.isSdk && prior && same({ ...planned, timeouts: null }, { ...prior, timeouts: null })) {
      return { planned: prior, replace: [] };
    }
    for (const timeout of Object.values<any>(config.timeouts ?? {}).filter(hasValue)) {
      if (!GO_DURATION.test(timeout)) refuse(`the timeout "${timeout}" is not a duration`);
    }
    if (!prior) return { planned, replace: [] };

    const fixed = changedWith("non_updatable", fields, { prior, planned, proposed });
    const mayReplace = String(config.enable_force_new ?? context.settings.enable_force_new) === "true";
    if (fixed.length > 0 && !mayReplace) refuse(fixed.map((path) => `${path.join(".")} can't be updated`).join("; "));
    return { planned, replace: [...changedWith("force_new", fields, { prior, planned, proposed }), ...fixed] };
  }

  create(planned: Values, config: Values, context: Context): Values {
    const wanted = toStore(this.fields, { planned, config });
    const existing = this.behaviour.create?.(wanted, context);
    if (existing) return this.overwrite(existing, wanted, planned, context);
    return this.record("create", context.store.add(this.type, this.filled(wanted, context)), planned, context);
  }

  update(prior: Values, planned: Values, config: Values, context: Context): Values {
    const stored = context.store.one(this.type, this.identityOf(prior));
    return this.overwrite(stored, toStore(this.fields, { planned, config, prior, stored }), planned, context);
  }

  delete(prior: Values, context: Context): void {
    const [stored] = context.store.all(this.type, this.identityOf(prior));
    if (!stored) return;
    this.behaviour.delete?.(stored, context);
    context.store.remove(this.type, this.identityOf(prior));
    context.store.log.push(this.logEntry("delete", stored));
  }

  /** Null if the object is gone. */
  read(state: Values, { store }: Context): Values | null {
    const [stored] = store.all(this.type, this.identityOf(state));
    return stored ? this.stateOf(stored, state) : null;
  }

  import(id: string, { store }: Context): Values {
    const criteria = this.behaviour.importId?.(id) ?? refuse(`${this.type} cannot be imported`);
    const [stored] = store.all(this.type, criteria);
    return this.identityOf(stored ?? refuse(`there is no ${this.type} "${id}" to import`));
  }

  /** Stores an object that Terraform did not make, with the defaults and computed values that one would have. */
  seed(values: Values, context: Context): Values {
    const strangers = Object.keys(values).filter((key) => !this.fields.some(({ name }) => name === key));
    if (strangers.length > 0) throw new Error(`${this.type} has no ${strangers.join(", ")}`);
    const withDefaults = mapFields(this.fields, (field) => values[field.name] ?? field.default);
    return context.store.add(this.type, this.filled(shaped(this.fields, withDefaults), context));
  }

  private overwrite(stored: Values, wanted: Values, planned: Values, context: Context): Values {
    this.behaviour.update?.(wanted, stored, context);
    return this.record("update", Object.assign(stored, this.filled(wanted, context)), planned, context);
  }

  private filled(values: Values, context: Context): Values {
    this.behaviour.fill?.(values, context);
    values.id ??= context.store.newId();
    return this.isSdk ? withZeroValues(this.fields, shaped(this.fields, values)) : values;
  }

  private record(action: string, stored: Values, planned: Values, { store }: Context): Values {
    store.log.push(this.logEntry(action, stored));
    return this.stateOf(stored, planned);
  }

  private logEntry(action: string, stored: Values): string {
    return `${action} ${this.type} ${stored.name || stored.template_name || stored.id}`;
  }

  private stateOf(stored: Values, state: Values): Values {
    const unread = ["timeouts", ...(this.behaviour.notReadBack ?? [])].filter((name) => state[name] !== UNKNOWN);
    return { ...stored, ...pick(state, unread), ...this.behaviour.read?.(stored, state) };
  }

  private identityOf(values: Values): Values {
    return pick(values, this.behaviour.identity ?? ["id"]);
  }
}

/** The plan as the cloud gets it: a script in base64 where the plan has its hash, and no unknown values. */
function toStore(
  fields: Field[],
  sides: { planned: Values; config?: Values; prior?: Values; stored?: Values },
): Values {
  return mapFields(fields, (field) => {
    const { name } = field;
    const [planned, config, prior, stored] = [sides.planned, sides.config, sides.prior, sides.stored].map(
      (values) => values?.[name] ?? null,
    );
    if (planned === UNKNOWN) return stored;
    if (field.hashed_in_state && isSet(planned)) {
      return planned === prior || !isSet(config) ? stored : scriptBytes(config).toString("base64");
    }
    return mapElements(field, planned, (element, twin) =>
      toStore(field.children!, { planned: element, config: twin(config), prior: twin(prior), stored: twin(stored) }),
    );
  });
}

/** The SDK has no null for a computed value that a read leaves empty. */
export function withZeroValues(fields: Field[], values: Values): Values {
  return mapFields(fields, (field) => {
    const value = values[field.name];
    if (!field.computed || isSet(value)) {
      return mapElements(field, value, (element) => withZeroValues(field.children!, element));
    }
    return typeof field.type === "string" ? ZERO_VALUES[field.type] : field.type[0] === "map" ? {} : [];
  });
}
