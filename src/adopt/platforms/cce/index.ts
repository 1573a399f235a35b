import { Adopter } from "../../adoption";

export const adoptCce: Adopter = () => [];
