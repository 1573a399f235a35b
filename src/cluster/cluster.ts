import { Problems } from "../core/problems";
import { readProps, tagInstance } from "../core/read-props";
import { AksClusterOptions, EksClusterOptions } from "./cluster-options";

/**
 * What a `Cluster` points at.
 *
 * @internal
 */
export type ClusterTarget =
  ({ readonly platform: "eks" } & EksClusterOptions) | ({ readonly platform: "aks" } & AksClusterOptions);

/**
 * Says where things go. It creates nothing, and its ids and names may be tokens.
 *
 * One `Cluster` can serve any number of constructs.
 */
export class Cluster {
  /** An Amazon EKS cluster. */
  public static eks(options: EksClusterOptions): Cluster {
    return new Cluster({ platform: "eks", ...readOptions("Cluster.eks", options, "EksClusterOptions") });
  }

  /** An Azure Kubernetes Service cluster. */
  public static aks(options: AksClusterOptions): Cluster {
    return new Cluster({ platform: "aks", ...readOptions("Cluster.aks", options, "AksClusterOptions") });
  }

  /** @internal */
  public readonly _target: ClusterTarget;

  private constructor(target: ClusterTarget) {
    this._target = target;
    tagInstance(this, "Cluster");
  }
}

function readOptions<T>(factory: string, options: T, struct: string): T {
  const read = readProps(options, struct);
  const problems = new Problems(factory);
  read.reportTo(problems);
  problems.throwErrors();
  return read.orThrow(factory);
}
