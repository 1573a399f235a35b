import { Cluster } from "../cluster/cluster";
import { ManagedK8sConstructProps } from "../core/construct";

/** How long Terraform waits for CCE, each as a duration such as `"45m"`. One that the resource lacks is an error. */
export interface CceTimeouts {
  /**
   * For making it. A namespace has none.
   *
   * @default - the provider's
   */
  readonly create?: string;

  /**
   * For an edit. A namespace, a claim and a partition have none.
   *
   * @default - the provider's
   */
  readonly update?: string;

  /**
   * For deleting it. A partition has none.
   *
   * @default - the provider's
   */
  readonly delete?: string;
}

/** What every CCE construct takes. */
export interface CceConstructProps extends ManagedK8sConstructProps {
  /**
   * How long Terraform waits. A change does nothing else.
   *
   * @default - the provider's
   */
  readonly timeouts?: CceTimeouts;
}

/** What every construct in a CCE cluster takes. */
export interface CceInClusterProps extends CceConstructProps {
  /** A `Cluster.cce`, or the `cluster` of a `CceCluster`. */
  readonly cluster: Cluster;
}
