import { ImpactEffect } from "../report";
import { Outcome, Table, within } from "./table";

const { NONE, IN_PLACE, ROLL, REPLACE, UNKNOWN } = ImpactEffect;
const PROVIDER =
  "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.55.0/internal/services/containers/kubernetes_cluster_resource.go";
const DOCS = "https://learn.microsoft.com/azure/aks";
const NETWORK_UPDATES = `${DOCS}/upgrade-aks-ipam-and-dataplane`;

const REPLACES: Outcome = { effect: REPLACE, reason: "it replaces the whole cluster, with all of its pools" };
const REIMAGES: Outcome = { effect: ROLL, reason: "Azure reimages every node, in all pools at the same time" };

/** A cluster's arguments outside its `default_node_pool`, by what they do to nodes. */
export const AKS_CLUSTER: Table = {
  kind: "AKS cluster",
  outputs: `id current_kubernetes_version fqdn http_application_routing_zone_name kube_admin_config kube_admin_config_raw
    kube_config kube_config_raw node_resource_group_id oidc_issuer_url portal_fqdn private_fqdn`,
  computed: `kubernetes_version node_resource_group private_dns_zone_id kubelet_identity windows_profile network_profile
    ${within("network_profile", "dns_service_ip ip_versions network_mode network_policy pod_cidr pod_cidrs service_cidr service_cidrs")}`,
  hidden: "client_secret admin_password http_proxy_config custom_ca_trust_certificates_base64",
  defaults: {
    role_based_access_control_enabled: true,
    "network_profile.load_balancer_sku": "standard",
    "network_profile.network_data_plane": "azure",
    "network_profile.outbound_type": "loadBalancer",
  },
  removal: { reason: "the whole cluster is deleted" },
  rows: [
    {
      arguments: `name location resource_group_name dns_prefix dns_prefix_private_cluster disk_encryption_set_id edge_zone
        node_resource_group private_cluster_enabled private_dns_zone_id role_based_access_control_enabled
        ${within("network_profile", "dns_service_ip ip_versions network_mode service_cidr service_cidrs")}`,
      ...REPLACES,
      source: PROVIDER,
    },
    {
      arguments: "network_profile.network_data_plane",
      ...REPLACES,
      source: NETWORK_UPDATES,
      cases: [{ when: "toCilium", ...REIMAGES }],
    },
    {
      arguments: "network_profile.network_plugin_mode",
      ...REPLACES,
      source: NETWORK_UPDATES,
      cases: [{ when: "turnedOn", ...REIMAGES }],
    },
    {
      arguments: "network_profile.network_plugin",
      ...REPLACES,
      source: NETWORK_UPDATES,
      cases: [{ when: "leavesKubenetForOverlay", ...REIMAGES }],
    },
    {
      arguments: "network_profile.network_policy",
      ...REPLACES,
      source: `${DOCS}/use-network-policies`,
      cases: [
        { when: "added", ...REIMAGES },
        { when: "toCilium", ...REIMAGES },
      ],
    },
    {
      arguments: within("network_profile", "pod_cidr pod_cidrs"),
      ...REPLACES,
      source: PROVIDER,
      cases: [{ when: "added", effect: IN_PLACE, reason: "it is the range for the move to an overlay" }],
    },
    {
      arguments: "oidc_issuer_enabled",
      ...REPLACES,
      source: PROVIDER,
      cases: [{ when: "turnedOn", effect: IN_PLACE, reason: "the control plane gets an issuer" }],
    },
    {
      arguments: "kubernetes_version",
      effect: IN_PLACE,
      reason: "it upgrades the control plane, and each pool follows its own orchestrator_version",
      source: PROVIDER,
    },
    {
      arguments: "http_proxy_config",
      effect: UNKNOWN,
      reason: "nodes get it through a reimage, which Azure may start in every pool",
      source: `${DOCS}/http-proxy`,
    },
    {
      arguments: `aci_connector_linux ai_toolchain_operator_enabled bootstrap_profile confidential_computing
        custom_ca_trust_certificates_base64 identity key_management_service kubelet_identity linux_profile
        node_os_upgrade_channel node_provisioning_profile service_mesh_profile service_principal storage_profile windows_profile
        ${within("api_server_access_profile", "subnet_id virtual_network_integration_enabled")}
        ${within("network_profile", "advanced_networking load_balancer_sku outbound_type")}`,
      effect: UNKNOWN,
      reason: "it may reach the nodes of every pool, or replace the cluster",
      source: PROVIDER,
    },
    {
      arguments: `api_server_access_profile.authorized_ip_ranges auto_scaler_profile automatic_upgrade_channel
        azure_active_directory_role_based_access_control azure_policy_enabled cost_analysis_enabled
        http_application_routing_enabled image_cleaner_enabled image_cleaner_interval_hours ingress_application_gateway
        key_vault_secrets_provider local_account_disabled maintenance_window maintenance_window_auto_upgrade
        maintenance_window_node_os microsoft_defender monitor_metrics oms_agent open_service_mesh_enabled
        private_cluster_public_fqdn_enabled run_command_enabled sku_tier support_plan tags timeouts upgrade_override
        web_app_routing workload_autoscaler_profile workload_identity_enabled
        ${within("network_profile", "load_balancer_profile nat_gateway_profile")}`,
      effect: NONE,
      reason: "it is a setting of the control plane or an add-on",
      source: PROVIDER,
    },
  ],
};
