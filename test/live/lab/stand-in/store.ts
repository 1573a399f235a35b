import { isSet, refuse, same, Values } from "./values";

/** What exists in the clouds, by resource type. The objects are live: editing one is a change behind Terraform's back. */
export class Store {
  /** What Terraform did, in order: `"create rhcs_hcp_machine_pool web"`, and likewise `update` and `delete`. */
  readonly log: string[] = [];
  private readonly byType = new Map<string, Values[]>();
  private ids = 0;

  /** A criterion that is null or undefined matches everything. */
  all(type: string, criteria: Values = {}): Values[] {
    const wanted = Object.entries(criteria).filter(([, value]) => isSet(value));
    return (this.byType.get(type) ?? []).filter((stored) => wanted.every(([name, value]) => same(stored[name], value)));
  }

  one(type: string, criteria: Values = {}): Values {
    const found = this.all(type, criteria);
    return found.length === 1 ? found[0] : refuse(`found ${found.length} of ${type} for ${JSON.stringify(criteria)}`);
  }

  add(type: string, values: Values): Values {
    this.byType.set(type, [...this.all(type), values]);
    return values;
  }

  remove(type: string, criteria: Values = {}): void {
    const gone = this.all(type, criteria);
    const kept = this.all(type).filter((stored) => !gone.includes(stored));
    this.byType.set(type, kept);
  }

  /** Empties the log too. */
  clear(): void {
    this.byType.clear();
    this.log.length = 0;
  }

  newId(): string {
    return `00000000-0000-4000-8000-${String(++this.ids).padStart(12, "0")}`;
  }
}
