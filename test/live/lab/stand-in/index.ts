import { huaweicloud } from "./huaweicloud";
import { Model } from "./model";
import { ResourceType } from "./resource-type";
import { rhcs } from "./rhcs";
import { serve } from "./server";
import { Store } from "./store";
import { Values } from "./values";

export interface StandIns {
  /** For `Terraform.inScratch`. `terraform init` then installs none of the served providers. */
  env: Record<string, string>;
  store: Store;
  /** What Terraform did, in order: `"create rhcs_hcp_machine_pool web"`. `splice(0)` takes the entries out. */
  log: string[];
  /** Stores an object that Terraform did not make, with defaults and computed values, and returns it. */
  seed(type: string, values: Values): Values;
  stop(): void;
}

/** Providers that real Terraform talks to, answered by this process from a schema and an in-memory store. */
export async function startStandIns(models: Model[] = [rhcs(), huaweicloud()]): Promise<StandIns> {
  const store = new Store();
  const servers = await Promise.all(models.map((model) => serve(model, store)));
  // Without its host, a source is in the engine's own registry.
  const sources = models.map(({ source }) => source.replace(/^[^/]+\//, ""));
  const reattach = Object.fromEntries(sources.map((source, at) => [source, servers[at].reattach]));
  return {
    env: { TF_REATTACH_PROVIDERS: JSON.stringify(reattach) },
    store,
    log: store.log,
    seed(type, values) {
      const owner = models.find(({ schema }) => schema.resource_schemas?.[type]);
      if (owner) return new ResourceType(owner, type).seed(values, { store, settings: {} });
      if (!models.some(({ dataSources }) => dataSources?.[type])) throw new Error(`no stand-in serves ${type}`);
      return store.add(type, { id: store.newId(), ...values });
    },
    stop: () => servers.forEach((server) => server.stop()),
  };
}
