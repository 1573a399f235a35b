import { Values } from "./values";

const base64 = (text: string) => Buffer.from(text).toString("base64");

/** A CCE cluster's addresses and credentials. The certificates are placeholders that name the cluster. */
export function accessTo({ name, eip }: Values): Values {
  const authority = base64(`authority of ${name}`);
  const [certificate, key] = [base64(`certificate of ${name}`), base64(`key of ${name}`)];
  const [internal, external] = ["https://192.168.0.10:5443", `https://${eip}:5443`];
  const clusters = [
    { context: "internal", name: "internalCluster", server: internal, authority },
    { context: "external", name: "externalCluster", server: external, authority: "" },
    { context: "externalTLSVerify", name: "externalClusterTLSVerify", server: external, authority },
  ].slice(0, eip ? 3 : 1);
  const kubeConfig = {
    kind: "Config",
    apiVersion: "v1",
    clusters: clusters.map(({ name, server, authority }) => ({
      name,
      cluster: {
        server,
        ...(authority ? { "certificate-authority-data": authority } : { "insecure-skip-tls-verify": true }),
      },
    })),
    users: [{ name: "user", user: { "client-certificate-data": certificate, "client-key-data": key } }],
    contexts: clusters.map(({ context, name }) => ({ name: context, context: { cluster: name, user: "user" } })),
    "current-context": eip ? "external" : "internal",
  };
  return {
    kube_config_raw: JSON.stringify(kubeConfig),
    certificate_clusters: clusters.map(({ name, server, authority }) => ({
      name,
      server,
      certificate_authority_data: authority,
    })),
    certificate_users: [{ name: "user", client_certificate_data: certificate, client_key_data: key }],
    endpoints: [{ type: "Internal", url: internal }, ...(eip ? [{ type: "External", url: external }] : [])],
  };
}
