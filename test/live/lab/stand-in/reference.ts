import { readFileSync } from "node:fs";
import { referencePath } from "../../../../scripts/reference";
import { Model } from "./model";

export function readReference(file: string): any {
  return JSON.parse(readFileSync(referencePath("rosa-cce", file), "utf8"));
}

export function referenceSchema(provider: string): Pick<Model, "source" | "schema"> {
  const [[source, schema]] = Object.entries(readReference(`${provider}.schema.json`).provider_schemas);
  return { source, schema };
}
