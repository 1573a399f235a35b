import type { TerraformResource } from "cdktf";
import { encodeText } from "./text";

/** Adds an import block, if there is an id. It names no provider, so Terraform uses the resource's own. */
export function adoptInto(resource: TerraformResource, importId: string | undefined): TerraformResource {
  if (importId !== undefined) resource.importFrom(encodeText(importId));
  return resource;
}
