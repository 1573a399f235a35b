import { delimiter, resolve } from "node:path";
import { chosenLab } from "../../../scripts/labs";

/** cdktf asks the engine for its version during some synths, with the real environment, which tests cannot change. */
export default function globalSetup(): void {
  const { folder, program } = chosenLab();
  process.env.PATH = resolve(".lab", folder, "bin") + delimiter + process.env.PATH;
  process.env.TERRAFORM_BINARY_NAME = program;
  process.env.CHECKPOINT_DISABLE = "1";
}
