import { join } from "node:path";
import { Assembly, loadAssemblyFromPath } from "@jsii/spec";

const PROSE = ["summary", "remarks", "default", "example", "custom", "returns"];

/** The compiled API, without what jsii-diff does not read: prose and places in the source. */
export function recordApi(): Assembly {
  const { readme, dependencyClosure, targets, metadata, ...assembly } = loadAssemblyFromPath(
    join(__dirname, "../.."),
    false,
  );
  const withoutProse = (key: string, value: any) => {
    if (key === "locationInModule" || key === "symbolId") return undefined;
    return key === "docs" ? Object.fromEntries(Object.entries(value).filter(([name]) => !PROSE.includes(name))) : value;
  };
  return JSON.parse(JSON.stringify({ ...assembly, fingerprint: "" }, withoutProse));
}
