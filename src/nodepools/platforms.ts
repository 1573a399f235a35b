import { ClusterTarget } from "../cluster/cluster";
import { PoolPlatform } from "./platform";

/** Each platform loads when a pool first needs it, which keeps importing the library cheap. */
export const PLATFORMS: Record<ClusterTarget["platform"], () => PoolPlatform> = {
  eks: () => (require("./eks") as typeof import("./eks")).eksPlatform,
  aks: () => (require("./aks") as typeof import("./aks")).aksPlatform,
};
