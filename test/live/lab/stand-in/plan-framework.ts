import { Field, mapElements, mapFields } from "./fields";
import { isSet, same, UNKNOWN, Values } from "./values";

/** Plans as the Plugin Framework does: once anything differs, what is computed and left out becomes unknown. */
export function planAsFramework(fields: Field[], prior: Values | null, proposed: Values, config: Values): Values {
  const withDefaults = mapLeftOut(fields, proposed, config, prior, (field, value) => field.default ?? value);
  if (same(withDefaults, prior)) return withDefaults;
  return mapLeftOut(fields, withDefaults, config, prior, (field, value, before) => {
    if (!field.computed || isSet(field.default)) return value;
    return field.keeps_state && prior ? (before ?? null) : UNKNOWN;
  });
}

function mapLeftOut(
  fields: Field[],
  values: Values,
  config: Values,
  prior: Values | null,
  change: (field: Field, value: unknown, before: unknown) => unknown,
): Values {
  return mapFields(fields, (field) => {
    const [value, given, before] = [values[field.name], config?.[field.name], prior?.[field.name]];
    if (!isSet(given)) return change(field, value, before);
    return mapElements(field, value, (element, twin) =>
      mapLeftOut(field.children!, element, twin(given), twin(before), change),
    );
  });
}
