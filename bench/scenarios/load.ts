import "cdktf";
import { variant } from "./shared";

// Each export loads when it is first read, and an ES module's import reads them all.
if (variant === "library") Object.values(require("../../lib") as object);
