// Writes the bindings of the two providers that have no prebuilt package.
import { checkOrWrite } from "./check-or-write";
import { blocksSource } from "./providers/blocks";
import { providerSource } from "./providers/provider";
import { PROVIDERS } from "./providers/schemas";

const sources = PROVIDERS.flatMap((provider) => [
  [`src/generated/${provider.name}.ts`, blocksSource(provider)],
  [`src/generated/${provider.name}-provider.ts`, providerSource(provider)],
]);

void checkOrWrite(Object.fromEntries(sources), "generate:providers");
