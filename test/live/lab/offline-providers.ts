import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { AzurermProvider, AzurermProviderConfig } from "@cdktf/provider-azurerm/lib/provider";
import { TerraformStack } from "cdktf";

/** An aws provider that can plan new resources without calling anything. */
export function offlineAws(stack: TerraformStack, alias?: string): AwsProvider {
  return new AwsProvider(stack, `aws${alias ?? ""}`, {
    alias,
    region: "cn-north-1",
    accessKey: "test",
    secretKey: "test",
    skipCredentialsValidation: true,
    skipRequestingAccountId: true,
    skipMetadataApiCheck: "true",
  });
}

/** Both providers, for commands that configure neither. */
export function withProviders(stack: TerraformStack): void {
  const azure: AzurermProviderConfig = { features: [{}], useCli: false, useMsi: false };
  offlineAws(stack);
  new AzurermProvider(stack, "azurerm", azure);
}
