// Writes what comes from OpenShift's CRDs and Ignition's schemas.
import { checkOrWrite } from "./check-or-write";
import { openshiftSources } from "./openshift";

void checkOrWrite(openshiftSources(), "generate:openshift");
