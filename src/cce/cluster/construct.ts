import { Construct } from "constructs";
import { Cluster } from "../../cluster/cluster";
import { ManagedK8sConstruct } from "../../core/construct";
import { ICceCluster } from "../lookups/results";
import { CceClusterProps } from "./props";

/** A CCE cluster, standard or Turbo. Destroying it keeps its volumes and buckets unless you say otherwise. */
export class CceCluster extends ManagedK8sConstruct implements ICceCluster {
  public readonly cluster: Cluster;
  public readonly id: string;
  public readonly name: string;
  public readonly status: string;
  public readonly version: string;
  public readonly securityGroupId: string;
  public readonly kubeconfig: string;
  public readonly endpoint: string;
  public readonly publicEndpoint: string;
  public readonly caCertificate: string;
  public readonly clientCertificate: string;
  public readonly clientKey: string;

  public constructor(scope: Construct, id: string, props: CceClusterProps) {
    super(scope, id);
    const made = (require("./build") as typeof import("./build")).buildCluster(this, props);
    this.cluster = made.cluster;
    this.id = made.id;
    this.name = made.name;
    this.status = made.status;
    this.version = made.version;
    this.securityGroupId = made.securityGroupId;
    this.kubeconfig = made.kubeconfig;
    this.endpoint = made.endpoint;
    this.publicEndpoint = made.publicEndpoint;
    this.caCertificate = made.caCertificate;
    this.clientCertificate = made.clientCertificate;
    this.clientKey = made.clientKey;
  }
}
