import { Construct } from "constructs";
import { ControllerConfigSpec } from "../generated/controller-config";
import { OpenShiftManifest, OpenShiftManifestProps } from "./manifest";

/**
 * A ControllerConfig. The fields of its `spec` have the names that the CRD gives them.
 *
 * What a change does to nodes is up to the templates of the operator, so expect a reboot.
 */
export interface ControllerConfigManifestProps extends OpenShiftManifestProps, ControllerConfigSpec {}

/** What the operator renders its own configs from. A cluster's is the operator's to write, so this is for bootstrap and tests. */
export class ControllerConfigManifest extends OpenShiftManifest {
  public constructor(scope: Construct, id: string, props: ControllerConfigManifestProps) {
    super(scope, id, "ControllerConfig", props);
  }
}
