import { ClusterReference, Provider } from "../code/nodes";
import { asText } from "../code/shaped";

/** One spelling for a resource id, in which Azure ignores case. */
export function azureIdentity(id: string): string {
  return id.toLowerCase().replace(/\/$/, "");
}

/** The last name in a resource id. */
export function azureName(id: string): string {
  return id.replace(/\/$/, "").replace(/.*\//, "");
}

/** A cluster, with a provider for its subscription. */
export function azureCluster(platform: "aks" | "arc", id: string, key?: string): ClusterReference {
  const subscriptionId = /^\/subscriptions\/([\w-]+)\//i.exec(id)?.[1].toLowerCase();
  const provider = new Provider("azurerm", { features: [{}], subscriptionId });
  return new ClusterReference(platform, azureIdentity(id), azureName(id), { id: asText(id), key, provider });
}
