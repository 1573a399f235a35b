import { ClusterObjects } from "../model";
import { ImpactCause, ImpactChange } from "../report";
import { withValuesHidden } from "../secrets";
import { asText } from "../values";

/** Objects that were read from a copy of sensitive text are judged, and none of their values is shown. */
export function withoutSensitiveValues(changes: ImpactChange[], { before, after }: ClusterObjects): ImpactChange[] {
  const sensitive = [...before, ...after].filter(({ isSensitive }) => isSensitive);
  if (sensitive.length === 0) return changes;
  const addresses = new Set(sensitive.map(({ address }) => address));
  const text = asText(sensitive.map(({ object }) => object));
  // The diff of another config's file is one of the merged file, which may come from a sensitive config.
  const isShared = ({ attribute, diff }: ImpactCause): boolean =>
    diff !== undefined && text.includes(attribute.slice(attribute.lastIndexOf("/") + 1));
  return changes.map((change) => ({
    ...change,
    causes: change.causes.map((cause) =>
      addresses.has(change.address) || isShared(cause) ? withValuesHidden(cause) : cause,
    ),
  }));
}
