import { decodeText, InputError, MOST_JSON_BYTES, readBytes } from "../../core/input";

export const SHOW_COMMAND = "terraform plan -out=tfplan && terraform show -json tfplan > plan.json";

/** A file, a folder or standard input, or with `text`, what a program has in memory. */
export interface Source {
  /** The path, or what messages call the text. */
  readonly name: string;
  readonly text?: string;
}

/** Input that cannot be used. The message names the source, and never quotes it. */
export class UnusableInput extends Error {
  public constructor(name: string, cause: string, line?: number) {
    super(`${line ? `${name}:${line}` : name}: ${cause}`);
  }
}

/** Runs a step, with its failure told of the source. */
export function about<T>(name: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new UnusableInput(name, `cannot be read: ${error.message}`, error.line);
  }
}

export function textOf({ name, text }: Source): string {
  return about(name, () => {
    const read = text?.replace(/^\uFEFF/, "") ?? decodeFile(readBytes(name, MOST_JSON_BYTES));
    if (!/\S/.test(read)) throw new InputError("it is empty; did the command that wrote it fail?");
    return read;
  });
}

function decodeFile(bytes: Buffer): string {
  const start = bytes.toString("hex", 0, 4);
  if (start === "504b0304")
    throw new InputError("it is a binary plan; convert it with: terraform show -json FILE > plan.json");
  if (start.startsWith("1f8b")) throw new InputError("it is compressed; unpack it with gunzip");
  return decodeText(bytes);
}
