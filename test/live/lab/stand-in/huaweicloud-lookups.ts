import { accessTo } from "./huaweicloud-access";
import { Model } from "./model";
import { Store } from "./store";
import { mapValues, pick, refuse, Values } from "./values";

/** To the SDK, an empty text is no filter. */
const filters = (criteria: Values) => mapValues(criteria, (value) => value || null);

function clusters(store: Store, config: Values, id: string | null): Values[] {
  const criteria = { id, ...pick(config, ["name", "cluster_type", "status", "vpc_id", "enterprise_project_id"]) };
  return store.all("huaweicloud_cce_cluster", filters(criteria)).map((found) => ({ ...found, ...accessTo(found) }));
}

function inCluster(store: Store, types: string[], config: Values, id: string | null): Values[] {
  const criteria = filters({ id, ...pick(config, ["cluster_id", "name", "status"]) });
  return types.flatMap((type) => store.all(`huaweicloud_cce_${type}`, criteria));
}

const nodes = (store: Store, config: Values) => inCluster(store, ["node", "node_attach"], config, config.node_id);

function only(found: Values[]): Values {
  if (found.length === 1) return found[0];
  return refuse(`your query returned ${found.length === 0 ? "no results" : "more than one result"}`);
}

export const CCE_LOOKUPS: Model["dataSources"] = {
  huaweicloud_cce_cluster: (config, { store }) => only(clusters(store, config, config.id)),
  huaweicloud_cce_clusters(config, { store }) {
    const found = clusters(store, config, config.cluster_id);
    const ids = found.map(({ id }) => id);
    return { ...config, id: ids.join() || "none", ids, clusters: found };
  },
  huaweicloud_cce_node_pool(config, { store }) {
    const pool = only(inCluster(store, ["node_pool"], config, config.node_pool_id));
    return { ...pool, node_pool_id: pool.id, max_pods: pool.extend_params[0]?.max_pods };
  },
  huaweicloud_cce_node(config, { store }) {
    const node = only(nodes(store, config));
    return { ...node, node_id: node.id };
  },
  huaweicloud_cce_nodes(config, { store }) {
    const found = nodes(store, config);
    // The real id too is new on every read.
    return { ...config, id: store.newId(), ids: found.map(({ id }) => id), nodes: found };
  },
  huaweicloud_cce_addon_template(config, { store }) {
    const template = only(store.all("huaweicloud_cce_addon_template", pick(config, ["name", "version"])));
    const spec = typeof template.spec === "string" ? template.spec : JSON.stringify(template.spec);
    return { ...config, stable: true, ...template, spec };
  },
};
