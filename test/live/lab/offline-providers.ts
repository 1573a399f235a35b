import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { AzurermProvider } from "@cdktf/provider-azurerm/lib/provider";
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

/** An azurerm provider for commands that do not configure it. */
export function offlineAzure(stack: TerraformStack): AzurermProvider {
  return new AzurermProvider(stack, "azurerm", { features: [{}], useCli: false, useMsi: false });
}

export function withProviders(stack: TerraformStack): void {
  offlineAws(stack);
  offlineAzure(stack);
}
