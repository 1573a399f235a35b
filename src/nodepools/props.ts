import { Cluster } from "../cluster/cluster";
import { KubeletSettings } from "../cluster/kubelet";
import { ManagedK8sConstructProps } from "../core/construct";
import { AksNodePoolOptions } from "./aks/options";
import { EksNodePoolOptions } from "./eks/options";
import { Taint } from "./taint";

/** The bounds within which an autoscaler sizes a pool. */
export interface NodePoolAutoscaling {
  /** The fewest nodes. It may be 0, except in an AKS system pool. */
  readonly min: number;

  /** The most nodes. */
  readonly max: number;

  /**
   * The size of a new pool, and so of a replacement. Later changes to it do nothing to a running pool.
   *
   * @default - `min`
   */
  readonly initial?: number;
}

/** The disk that holds a node's images and pods. */
export interface NodePoolDisk {
  /** Its size. A change replaces each node. */
  readonly sizeGiB: number;
}

/** How long Terraform waits for the platform, each as a duration such as `"90m"`. */
export interface NodePoolTimeouts {
  /**
   * For a new pool.
   *
   * @default "60m"
   */
  readonly create?: string;

  /**
   * For an edit, with the whole roll or rotation that it causes.
   *
   * @default "60m"
   */
  readonly update?: string;

  /**
   * For draining and deleting the pool.
   *
   * @default "60m"
   */
  readonly delete?: string;

  /**
   * For reading the pool. Only on AKS.
   *
   * @default "5m"
   */
  readonly read?: string;
}

/** A node pool, in the same words on every platform. */
export interface ManagedNodePoolProps extends ManagedK8sConstructProps {
  /** The cluster that the pool joins. */
  readonly cluster: Cluster;

  /**
   * The pool's name. A change replaces the pool.
   *
   * On EKS it has up to 36 characters and the provider adds a suffix, unless `eks.exactName` is set.
   * On AKS it has up to 12 lower-case letters and digits, or 6 on Windows.
   *
   * @default - derived from the construct's path in its stack
   */
  readonly name?: string;

  /**
   * The instance types, in order of preference. AKS takes one.
   *
   * A change, even of the order, replaces an EKS pool and rotates an AKS pool. With `eks.capacityBlock` or
   * `eks.cpuCredits`, the type is in the launch template, and a change rolls the nodes.
   *
   * @default - `t3.medium` on EKS, and Azure's choice on AKS
   */
  readonly instanceTypes?: string[];

  /**
   * A fixed number of nodes. On EKS, lowering it removes nodes without regard to disruption budgets.
   *
   * @default - 2, unless `autoscaling` is set
   */
  readonly nodeCount?: number;

  /**
   * Leaves the size to an autoscaler, which Terraform then never overrules.
   *
   * AKS runs one for you. On EKS, install Cluster Autoscaler.
   *
   * @default - a fixed size
   */
  readonly autoscaling?: NodePoolAutoscaling;

  /**
   * Whether to use Spot capacity, which the cloud can take back at any time. A change replaces the pool.
   *
   * On AKS, pods must tolerate `kubernetes.azure.com/scalesetpriority=spot:NoSchedule`.
   *
   * @default false
   */
  readonly spot?: boolean;

  /**
   * Kubernetes labels for the nodes. A change reaches running nodes, and rolls them only with a custom AMI.
   *
   * @default - only the platform's own
   */
  readonly labels?: Record<string, string>;

  /**
   * Kubernetes taints for the nodes. A change reaches running nodes, so a new `NO_EXECUTE` evicts pods.
   *
   * @default - none
   */
  readonly taints?: Taint[];

  /**
   * The disk that holds images and pods.
   *
   * @default - 80 GiB of encrypted gp3 on EKS, and Azure's choice on AKS
   */
  readonly disk?: NodePoolDisk;

  /**
   * Kubelet settings. A change replaces each node.
   *
   * @default - the platform's settings
   */
  readonly kubelet?: KubeletSettings;

  /**
   * Kernel settings for Linux nodes: `{ "net.core.somaxconn": "8192" }`. A change replaces each node.
   *
   * AKS offers only some, each within a range. With any of them, it also gets `net.ipv4.tcp_tw_reuse` as 0 unless
   * you set that.
   *
   * @default - the image's settings
   * @content text
   */
  readonly sysctls?: Record<string, string>;

  /**
   * Cloud tags for the pool and its machines. On EKS a change rolls the nodes, unless `eks.tagInstances` is off.
   *
   * @default - none
   * @content text
   */
  readonly tags?: Record<string, string>;

  /**
   * The nodes' Kubernetes version, which is not above the cluster's. A change rolls the nodes.
   *
   * @default - on EKS the `version` of the `Cluster`, if it has one; else the platform's choice
   */
  readonly version?: string;

  /**
   * How long Terraform waits. A change does nothing to nodes.
   *
   * @default - 60 minutes for each operation
   */
  readonly timeouts?: NodePoolTimeouts;

  /**
   * What only EKS has. On another platform it is an error.
   *
   * @default - the default of each setting
   */
  readonly eks?: EksNodePoolOptions;

  /**
   * What only AKS has. On another platform it is an error.
   *
   * @default - the default of each setting
   */
  readonly aks?: AksNodePoolOptions;
}
