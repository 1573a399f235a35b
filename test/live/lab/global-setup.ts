import { delimiter, resolve } from "node:path";

/** cdktf runs `terraform version` during some synths, with the real environment, which tests cannot change. */
export default function globalSetup(): void {
  process.env.PATH = resolve(".lab/conda/bin") + delimiter + process.env.PATH;
  process.env.CHECKPOINT_DISABLE = "1";
}
