import {
  DefaultTokenResolver,
  StringConcat,
  TerraformDataSource,
  TerraformElement,
  TerraformLocal,
  TerraformModule,
  TerraformResource,
  Tokenization,
} from "cdktf";
import { IConstruct } from "constructs";
import { addressOf } from "./references";
import { StackSurvey } from "./stack-survey";

const RESOLVER = new DefaultTokenResolver(new StringConcat());
const ADDRESS = /(?<![\w.-])(?:data\.)?[a-z][\w-]*\.[\w-]+/g;

const indexes = new WeakMap<StackSurvey, Map<string, TerraformElement>>();

/** A value with its tokens as Terraform expressions. Two reads of one attribute are two tokens, but give one text. */
export function resolvedText(scope: IConstruct, value: unknown): string {
  return JSON.stringify(Tokenization.resolve(value, { scope, resolver: RESOLVER })) ?? "";
}

/** The resources and modules of the stack that a value refers to, also by way of locals and data sources. */
export function referredElements(scope: IConstruct, value: unknown, survey: StackSurvey): TerraformElement[] {
  const seen = new Set<TerraformElement>();
  const visit = (holder: unknown): void => {
    for (const address of resolvedText(scope, holder).match(ADDRESS) ?? []) {
      const element = indexOf(survey).get(address);
      if (!element || seen.has(element)) continue;
      seen.add(element);
      if (!isManaged(element)) visit(element.toTerraform());
    }
  };
  visit(value);
  return [...seen].filter(isManaged);
}

function isManaged(element: TerraformElement): boolean {
  return TerraformResource.isTerraformResource(element) || element instanceof TerraformModule;
}

function indexOf(survey: StackSurvey): Map<string, TerraformElement> {
  const index = indexes.get(survey) ?? new Map(survey.elements.map((element) => [elementAddress(element), element]));
  indexes.set(survey, index);
  return index;
}

export function elementAddress(element: TerraformElement): string {
  if (element instanceof TerraformLocal) return `local.${element.friendlyUniqueId}`;
  if (element instanceof TerraformModule) return `module.${element.friendlyUniqueId}`;
  const isBlock = TerraformResource.isTerraformResource(element) || TerraformDataSource.isTerraformDataSource(element);
  return isBlock ? addressOf(element) : "";
}
