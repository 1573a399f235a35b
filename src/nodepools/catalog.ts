import { CORE_RULES } from "../core/core-rules";
import { RuleInfo } from "../core/rule";
import { PLATFORMS } from "./platforms";
import { POOL_RULES } from "./rules";

/** Every rule that a pool can meet, each id once. It loads all platforms. */
export function poolRuleCatalog(): RuleInfo[] {
  const platformRules = Object.values(PLATFORMS).flatMap((load) => [...load().rules, ...load().stackRules]);
  const rules = [...CORE_RULES, ...POOL_RULES, ...platformRules];
  return [...new Map(rules.map((rule) => [rule.id, rule])).values()];
}
