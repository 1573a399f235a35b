import { Aspects, TerraformProvider, TerraformStack, Testing } from "cdktf";
import { HuaweicloudProvider, ManagedNodePool, RhcsProvider } from "../../src";
import { addPool, BASE, errorLines, stackWithProviders, synthStack, variable } from "../support/synth";

/** As `cdktf get` would make it. */
class UsersProvider extends TerraformProvider {
  constructor(stack: TerraformStack, providerVersion: string) {
    super(stack, "own", {
      terraformResourceType: "huaweicloud",
      terraformGeneratorMetadata: { providerName: "huaweicloud", providerVersion },
      terraformProviderSource: "huaweicloud/huaweicloud",
    });
  }
}

describe("a provider", () => {
  test("writes its settings under the provider's names, and keeps the keys of maps", () => {
    const { json, warnings } = synthStack((stack) => {
      new HuaweicloudProvider(stack, "a", {
        alias: "east",
        secretKey: variable(stack, "key").stringValue,
        maxRetries: 3,
        defaultTags: { CostCenter: "${team}" },
        assumeRole: [{ agencyName: "deploy" }],
      });
    });
    expect(warnings).toEqual([]);
    expect(json.provider.huaweicloud).toEqual([
      {
        alias: "east",
        secret_key: "${var.key}",
        max_retries: 3,
        default_tags: { CostCenter: "$${team}" },
        assume_role: [{ agency_name: "deploy" }],
      },
    ]);
  });

  test("warns of a literal secret without showing it, and refuses an unknown setting", () => {
    const { warnings } = synthStack((stack) => {
      new RhcsProvider(stack, "a", { token: "hunter2", clientSecret: "" });
      new HuaweicloudProvider(stack, "b", {
        assumeRoleWithOidc: { agencyName: "a", domainId: "a", idpId: "a", idToken: "hunter2" },
      });
    });
    expect(warnings).toEqual([
      expect.stringContaining("prod/a: token [CORE-007]"),
      expect.stringContaining("assumeRoleWithOidc.idToken [CORE-007]"),
    ]);
    expect(warnings.join()).not.toContain("hunter2");
    expect(errorLines(() => synthStack((stack) => new RhcsProvider(stack, "a", { tokn: "a" } as object)))).toEqual([
      expect.stringContaining("did you mean token?"),
    ]);
  });

  test("may be the user's own; huaweicloud issue 10117: one as old as 1.94 gets a warning", () => {
    const withVersion = (version: string) =>
      synthStack((stack) => {
        const provider = new UsersProvider(stack, version);
        return [provider, new ManagedNodePool(stack, "web", BASE.cce)];
      });
    expect(withVersion("1.98.2").warnings).toEqual([]);
    expect(withVersion("1.94.0").warnings).toEqual([
      expect.stringContaining('cluster.provider is "1.94.0" [CORE-005]'),
    ]);
  });

  test("is asked for when the stack has none", () => {
    expect(() => synthStack((stack) => new ManagedNodePool(stack, "web", BASE.rosa))).toThrow(
      /without a matching provider.*rhcs/s,
    );
  });
});

describe("a resource", () => {
  test("is open to overrides, and to an Aspect that tags what has tags", () => {
    const output = synthStack((stack) => {
      addPool(stack, "cce", { tags: { a: "1" } }).resource.addOverride("root_volume.size", 60);
      Aspects.of(stack).add({
        visit: (node: any) => "tagsInput" in node && (node.tags = { ...node.tagsInput, b: "2" }),
      });
    });
    expect(output.ccePool).toMatchObject({ tags: { a: "1", b: "2" }, root_volume: { size: 60, volumetype: "SSD" } });
  });

  test("writes objects with = and blocks without in HCL, overrides included", () => {
    const stack = stackWithProviders(Testing.app());
    addPool(stack, "rosa").resource.addOverride("aws_node_pool.use_spot_instances", true);
    addPool(stack, "cce", {}, "b").resource.addOverride("hostname_config.type", "cceNodeName");
    const hcl = Testing.synthHcl(stack);
    expect(hcl).toMatch(/aws_node_pool = \{.*\("use_spot_instances"\) = true/);
    expect(hcl).toMatch(/hostname_config \{\s+type = "cceNodeName"\s+\}/);
  });

  test.each(["aks", "cce"] as const)("on %s can be moved away in HCL", (platform) => {
    const stack = stackWithProviders(Testing.app());
    addPool(stack, platform).resource.moveToId("other.name");
    expect(Testing.synthHcl(stack)).toMatch(/moved \{\s+to = other\.name/);
  });
});
