import { Data } from "../core/data";

/** What Terraform does to a resource. With two synths, `update` only says that its arguments differ. */
export type Action = "none" | "create" | "update" | "replace" | "delete" | "forget";

export type Instances = number | "unseen";

/** One resource, before and after. What cannot be seen or shown in its values is a mark: see opaque.ts. */
export interface Resource {
  readonly address: string;
  readonly type: string;
  readonly stack?: string;
  /** Equal for the resources that one configuration of a provider serves. */
  readonly provider: string;
  /** The settings of that provider, as far as two synths show them. */
  readonly providerSettings?: Data;
  readonly action: Action;
  /** Whether the values are the state's and the plan's, and not just the configuration's. */
  readonly isPlanned: boolean;
  readonly before?: Data;
  readonly after?: Data;
  /** What a new resource would get. Unlike `after`, it has the arguments of `ignore_changes` as they are written. */
  readonly configured?: Data;
  /** How many it stood for before, through `count` or `for_each`. A plan lists each by itself. */
  readonly instances?: Instances;
  readonly createsFirst?: boolean;
  readonly preventsDestroy?: boolean;
  /** The arguments that Terraform says force the replacement, without positions: `remote_access.ec2_ssh_key`. */
  readonly replacedBy?: readonly string[];
  /** Why it is replaced, if no argument is the cause. */
  readonly replacedBecause?: string;
  /** Whether its values hold this, hidden ones included. */
  mentions?(pattern: RegExp): boolean;
  /** Why two synths cannot tell all that happens to it. */
  readonly doubts?: readonly { readonly attribute: string; readonly reason: string }[];
}

/** A Kubernetes object, however it reaches its cluster. */
export interface Delivered {
  /** That of the resource that delivers it, or `Kind/name` in a folder. */
  readonly address: string;
  readonly stack?: string;
  /** As it was given, so nothing in it is sure to have the right type. It has its `status` if it was exported. */
  readonly object: Data;
  /** Whether Terraform deletes it and makes it again. */
  readonly isReplaced?: boolean;
  /** Of one that is there before: whether Terraform may delete it before it has made anything else. */
  readonly mayGoFirst?: boolean;
  /** Whether it was read from a copy of text that is sensitive. */
  readonly isSensitive?: boolean;
}

/** All the objects that the input shows of one cluster, changed or not. */
export interface ClusterObjects {
  readonly before: readonly Delivered[];
  readonly after: readonly Delivered[];
}
