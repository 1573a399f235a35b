import { Adopter } from "../adoption";
import { adoptAks } from "./aks";
import { adoptCce } from "./cce";
import { adoptEks } from "./eks";
import { adoptFlux } from "./flux";
import { adoptOpenShift } from "./openshift";
import { adoptRosa } from "./rosa";

export const ADOPTERS: readonly Adopter[] = [adoptEks, adoptAks, adoptRosa, adoptCce, adoptFlux, adoptOpenShift];
