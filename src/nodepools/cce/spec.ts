import { MachineSpec } from "../../cluster/cce/machine";
import type { CceNodePoolConfig } from "../../generated/huaweicloud";
import { PoolSpec } from "../platform";
import { CceNodePoolOptions } from "./options";

export interface CceSpec extends PoolSpec, MachineSpec {
  readonly cce: CceNodePoolOptions;
  readonly pool: CceNodePoolConfig;
  readonly importId?: string;
}
