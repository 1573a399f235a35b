// What Azure does with a Flux configuration and its extension, as its API examples and the provider's source describe it.

const BLOB_SECRETS = ["accountKey", "sasToken", "clientSecret", "clientCertificate", "clientCertificatePassword"];

export function refusalOfFlux({ kustomizations }: any, hasExtension: boolean): string | undefined {
  if (!hasExtension) return "The microsoft.flux extension is not installed";
  return "" in kustomizations ? "A kustomization's name must not be empty" : undefined;
}

/** No secret comes back, and references that are not used are null. */
export function asAzureStoresFlux(sent: any): object {
  const stored = JSON.parse(JSON.stringify(sent, (key, value) => (BLOB_SECRETS.includes(key) ? undefined : value)));
  const { gitRepository: git } = stored;
  if (git) git.repositoryRef = { branch: null, tag: null, semver: null, commit: null, ...git.repositoryRef };
  return { ...stored, configurationProtectedSettings: {}, complianceState: "Pending", repositoryPublicKey: "" };
}

export function asAzureStoresExtension(sent: any, before: any = {}): object {
  return {
    releaseTrain: "Stable",
    scope: { cluster: { releaseNamespace: "flux-system" } },
    currentVersion: "1.18.0",
    ...before,
    ...sent,
    // A PATCH adds to the settings.
    configurationSettings: { ...before.configurationSettings, ...sent.configurationSettings },
    configurationProtectedSettings: {},
  };
}
