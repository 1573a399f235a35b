import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { ROOT } from "../lab/programs";

export interface Block {
  language: string;
  code: string;
}

export const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];

export const textOf = (page: string) => readFileSync(join(ROOT, page), "utf8");

/** The code blocks of a page, indented ones too. */
export function blocksOf(page: string, ...languages: string[]): Block[] {
  return new MarkdownIt()
    .parse(textOf(page), {})
    .filter(({ type }) => type === "fence" || type === "code_block")
    .map(({ info, content }) => ({ language: info, code: content }))
    .filter(({ language }) => languages.length === 0 || languages.includes(language));
}
