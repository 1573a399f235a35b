import { Refusal } from "../adoption";
import { Settled, waivableIn, withoutPaths, withWaivers } from "./settle";
import { Trials } from "./trial";

/** Runs all constructs in one stack, where rules that span them apply. Each round waives a rule or leaves one out. */
export function settleTogether(alone: readonly (Settled | Refusal)[], trials: Trials): (Settled | Refusal)[] {
  const outcomes = [...alone];
  for (;;) {
    const settled = outcomes.filter((each) => "claims" in each);
    const { error } = trials.run(settled.map((each) => ({ ...each, props: withWaivers(each.props, each.waived) })));
    if (error === undefined) return outcomes;
    const linesOf = ({ id }: Settled): string[] => error.split("\n").filter((line) => line.startsWith(`stack/${id}: `));
    const faulted = settled.filter((each) => linesOf(each).length > 0);
    for (const each of faulted.length > 0 ? faulted : settled.slice(-1)) {
      const own = linesOf(each).join("\n") || error;
      const more = waivableIn(own).filter((rule) => !each.waived.includes(rule));
      outcomes[outcomes.indexOf(each)] =
        more.length > 0
          ? { ...each, waived: [...each.waived, ...more] }
          : { source: each.claims[0].source, reason: withoutPaths(own) };
    }
  }
}
