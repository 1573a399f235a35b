import { parseArgs, ParseArgsConfig } from "node:util";
import { suggest } from "../core/spelling";

/** The exit codes of every command. They are API. */
export const EXIT = { fine: 0, findings: 1, unusable: 2 } as const;

/** What a command has to say. Only `main` prints. */
export interface Outcome {
  readonly stdout?: string;
  readonly stderr?: string;
  readonly status: number;
}

export interface Command {
  readonly summary: string;
  readonly usage: string;
  run(args: string[]): Outcome;
}

/** A wrong call. */
export class UsageError extends Error {}

export function parseCall<Options extends NonNullable<ParseArgsConfig["options"]>>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const [, flag] = code === "ERR_PARSE_ARGS_UNKNOWN_OPTION" ? (/'(.*?)'/.exec(message) ?? []) : [];
    const flags = Object.keys(options).map((name) => `--${name}`);
    throw new UsageError(flag ? `there is no option ${flag}; ${suggest(flag, flags)}` : message);
  }
}

export function choiceOf<Choice extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === (value ?? choices[0]));
  if (!choice) throw new UsageError(`${flag} is ${JSON.stringify(value)}; use one of: ${choices.join(", ")}`);
  return choice;
}

/** Text for a terminal, where a name from a file could otherwise move the cursor or start a line of its own. */
export function printable(line: string): string {
  return line.replace(
    /\p{Control}|\p{Bidi_Control}/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
