import { openshiftSources } from "./openshift";
import { writeFormatted } from "./write-formatted";

for (const [path, text] of Object.entries(openshiftSources())) void writeFormatted(path, text);
