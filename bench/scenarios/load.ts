import "cdktf";
import { variant } from "./shared";

if (variant === "library") require("../../lib");
