import { Adopter } from "../../adoption";

export const adoptRosa: Adopter = () => [];
