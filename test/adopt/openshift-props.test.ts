import { KubernetesProvider } from "@cdktf/provider-kubernetes/lib/provider";
import { TerraformStack, TerraformVariable, Testing } from "cdktf";
import { parse } from "yaml";
import { DataUrlEncoding, FileContents, ManifestInclude } from "../../src";
import { add, API_VERSION, bareStack, chronyYaml, cluster, folderWith, manifestOf } from "../support/openshift";

// The props with which an object is adopted by hand.

function synth(build: (stack: TerraformStack) => unknown, alias?: string): any {
  const stack = bareStack();
  new KubernetesProvider(stack, "kubernetes", { alias });
  build(stack);
  return JSON.parse(Testing.synth(stack));
}

describe("adopt", () => {
  test("imports by kind and name, into a resource that has the stack's one provider", () => {
    const { import: imports, resource } = synth(
      (stack) => add(stack, "MachineConfigPool", { cluster, adopt: true }),
      "prod",
    );
    const [[name, { provider }]] = Object.entries<any>(resource.kubernetes_manifest);
    expect(imports).toEqual([
      { id: `apiVersion=${API_VERSION},kind=MachineConfigPool,name=infra`, to: `kubernetes_manifest.${name}` },
    ]);
    expect(provider).toBe("kubernetes.prod");
  });

  test("imports each object of an include, whatever namespace its file names", () => {
    const files = {
      "a.yaml": chronyYaml({ name: "a\n  namespace: x" }),
      "b.yaml": chronyYaml({ name: "b", path: "/etc/b" }),
    };
    const json = synth(
      (stack) => new ManifestInclude(stack, "old", { paths: [folderWith(files)], cluster, adopt: true }),
    );
    expect(json.import.map(({ id }: any) => id)).toEqual(
      ["a", "b"].map((name) => `apiVersion=${API_VERSION},kind=MachineConfig,name=${name}`),
    );
  });

  test("needs a cluster, unless it is false", () => {
    expect(() => manifestOf("MachineConfig", { adopt: true })).toThrow(/adopt.*MCO-071.*give `cluster`/);
    expect(synth((stack) => add(stack, "MachineConfig", { adopt: false })).import).toBeUndefined();
  });
});

test("a pool without the usual label is selected by those that it has", () => {
  const stack = bareStack();
  const pool = add(stack, "MachineConfigPool", { poolLabel: false, labels: { tier: "a" } }, "pool");
  const { spec } = parse(add(stack, "KubeletConfig", { role: undefined, pool }).yaml);
  expect([parse(pool.yaml).metadata.labels, spec.machineConfigPoolSelector]).toEqual([
    { tier: "a" },
    { matchLabels: { tier: "a" } },
  ]);
});

describe("an encoding", () => {
  const filesWith = (text: string, encoding: DataUrlEncoding) => [
    { path: "/etc/a", contents: FileContents.text(text, encoding) },
  ];

  test.each([
    [{ prefix: "data:text/plain;base64," }, { source: "data:text/plain;base64,YSAvLg==" }],
    [
      { prefix: "data:,", compression: "" },
      { source: "data:,a%20%2F.", compression: "" },
    ],
    [{ prefix: "data:,", unescaped: "/" }, { source: "data:,a%20/%2E" }],
    [{ unescaped: "/" }, { source: "data:,a%20/%2E" }],
    [{}, { source: "data:,a%20%2F.", compression: "" }],
  ])("%j gives its bytes", (encoding, contents) => {
    expect(
      manifestOf("MachineConfig", { files: filesWith("a /.", encoding) }).spec.config.storage.files[0].contents,
    ).toEqual(contents);
  });

  test.each([
    [{ prefix: "text/plain" }, 'starts with "data:"'],
    [{ prefix: "data:,", unescaped: "%" }, "can hold only"],
    [{ prefix: "data:;base64,", unescaped: "/" }, "base64 escapes nothing"],
    [{ prefx: "data:," }, "no such prop"],
  ])("%j is refused", (encoding, fix) => {
    expect(() => manifestOf("MachineConfig", { files: filesWith("a", encoding as DataUrlEncoding) })).toThrow(fix);
  });

  test("takes a token in base64 alone", () => {
    const withToken = (prefix: string) =>
      synth((stack) =>
        add(stack, "MachineConfig", {
          cluster,
          files: filesWith(new TerraformVariable(stack, "a", {}).stringValue, { prefix }),
        }),
      );
    expect(JSON.stringify(withToken("data:text/plain;base64,").resource)).toContain(
      "data:text/plain;base64,${base64encode(",
    );
    expect(() => withToken("data:,")).toThrow(/files\[0\]\.contents.*ends in ";base64,"/);
  });

  test("is refused outside Ignition", () => {
    expect(() => manifestOf("ControllerConfig", { rootCAData: FileContents.text("a", { prefix: "data:," }) })).toThrow(
      "leave out the encoding",
    );
  });
});

test("a file in raw Ignition takes a FileContents as its source, and a fault in one names that place", () => {
  const withSource = (source: FileContents) =>
    manifestOf("MachineConfig", {
      config: { storage: { files: [{ path: "/etc/a", contents: { source, verification: {} } }] } },
    });
  expect(withSource(FileContents.text("a b")).spec.config.storage.files[0].contents).toEqual({
    source: "data:,a%20b",
    compression: "",
    verification: {},
  });
  expect(() => withSource(FileContents.localFile("missing"))).toThrow(
    /config\.storage\.files\[0\]\.contents\.source.*MCO-072/,
  );
});
