import { Data } from "../../core/data";
import { Edit, TableCause } from "../causes";
import { Resource } from "../model";
import { ImpactNodes } from "../report";
import { Table } from "../tables/table";

/** A pool's size. `count` is there for a fixed pool, and for an autoscaled one if the state says. */
export type Size = Pick<ImpactNodes, "count" | "min" | "max">;
export type Pace = Pick<ImpactNodes, "atATime" | "atATimePercentage">;

/** What a table alone cannot say of one type. */
export interface Platform {
  readonly table: Table;
  /** What making one does, if that touches something that runs. */
  readonly whenCreated?: TableCause;
  /** Equal for two of which a cluster can hold only one. Nothing, if the name is generated. */
  identityOf?(values: Data | undefined): unknown[] | undefined;
  nameOf?(values: Data | undefined): string | undefined;
  sizeOf?(values: Data | undefined, isPlanned: boolean): Size;
  /** How many nodes one that is made from these values starts with. */
  startsWith?(values: Data | undefined): number | undefined;
  factsOf?(resource: Resource): Edit["facts"];
  /** Mends the table's causes with what it cannot see, such as another resource. */
  refine?(resource: Resource, causes: TableCause[]): TableCause[];
  /** How many nodes a roll takes at a time. */
  paceOf?(resource: Resource, causes: readonly TableCause[], size: Size): Pace;
  notesOf?(resource: Resource, causes: readonly TableCause[]): string[];
}
