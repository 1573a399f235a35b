import { Data, isPlainObject } from "../../core/data";
import { Drafting } from "./drafting";

/** The field that names an entry, for each list whose entries can be adjusted. Other lists are appended to. */
const KEYS: Record<string, string> = {
  disks: "device",
  filesystems: "device",
  partitions: "label",
  raid: "name",
  luks: "name",
  units: "name",
};

/** Generated Ignition with the user's on top: an entry of the same name adjusts the generated one, field by field. */
export function overlay<T extends object>(generated: T, own: T, drafting: Drafting): T {
  const merged = { ...generated } as Data;
  for (const [field, value] of Object.entries(own)) {
    const base = merged[field];
    if (Array.isArray(base) && Array.isArray(value)) merged[field] = overlayList(base, value, KEYS[field], drafting);
    else if (isPlainObject(base) && isPlainObject(value)) merged[field] = overlay(base, value, drafting);
    else merged[field] = value ?? base;
  }
  return merged as T;
}

function overlayList(generated: Data[], own: Data[], key: string | undefined, drafting: Drafting): Data[] {
  const remaining = [...own];
  const adjusted = generated.map((entry) => {
    const index = key === undefined ? -1 : remaining.findIndex((other) => other[key] === entry[key]);
    const [match] = index < 0 ? [] : remaining.splice(index, 1);
    return match ? drafting.asCopyOf(match, overlay(entry, match, drafting)) : entry;
  });
  return [...adjusted, ...remaining];
}
