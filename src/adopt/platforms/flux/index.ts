import { Adopter } from "../../adoption";
import { adoptOnAzure } from "./azure";
import { adoptOnKubernetes } from "./kubernetes";

export const adoptFlux: Adopter = (inventory) => [...adoptOnAzure(inventory), ...adoptOnKubernetes(inventory)];
