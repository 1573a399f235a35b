import { Token } from "cdktf";
import { Construct } from "constructs";
import { ManagedK8sConstruct } from "../core/construct";
import { exportedAttribute } from "../core/references";
import { IEksNodePoolAttributes } from "./eks/options";
import { PoolPlatform } from "./platform";
import { ManagedNodePoolProps } from "./props";

/**
 * A pool of nodes that the cloud manages: an EKS managed node group or an AKS node pool.
 *
 * The constructor throws one error that lists all that the platform would refuse, each with its fix.
 */
export class ManagedNodePool extends ManagedK8sConstruct {
  // Private at run time too, as JavaScript subclasses could otherwise overwrite it unawares.
  readonly #platform: PoolPlatform;

  public constructor(scope: Construct, id: string, props: ManagedNodePoolProps) {
    super(scope, id);
    const { buildPool } = require("./build") as typeof import("./build");
    this.#platform = buildPool(this, props);
  }

  /** The provider's id of the pool: `<cluster>:<name>` on EKS, and the resource id on AKS. */
  public get id(): string {
    return this.#attribute("id");
  }

  /** The pool's name in the cloud. On EKS it ends in the provider's suffix. */
  public get name(): string {
    return this.#attribute(this.#platform.attributes.name);
  }

  /** The Kubernetes version that the pool has. */
  public get version(): string {
    return this.#attribute(this.#platform.attributes.version);
  }

  /** What only EKS computes. It throws on another platform. */
  public get eks(): IEksNodePoolAttributes {
    if (this.resource.terraformResourceType !== "aws_eks_node_group") {
      throw new Error(`${this.node.path}: \`eks\` can be read only from a pool whose cluster is Cluster.eks(…)`);
    }
    const { EksAttributes } = require("./eks/attributes") as typeof import("./eks/attributes");
    return new EksAttributes(this);
  }

  #attribute(name: string): string {
    return Token.asString(exportedAttribute(this.resource, name));
  }
}
