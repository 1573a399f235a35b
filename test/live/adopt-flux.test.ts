import { join } from "node:path";
import { TerraformStack } from "cdktf";
import { FluxGitCredentials, FluxInstall, FluxScope, FluxSource } from "../../src";
import { runImport } from "../support/adopt";
import { addFlux, fullKustomizations, HTTPS_URL } from "../support/flux";
import { LOOSE_OBJECTS } from "../support/loose-flux";
import { folderWith } from "../support/openshift";
import { ApiServer } from "./lab/api-server";
import { pinned, run } from "./lab/programs";
import { Terraform } from "./lab/terraform";

const KINDS = "gitrepositories,buckets,ocirepositories,kustomizations";
const server = new ApiServer();
const fileWith = (text: string) => join(folderWith({ "objects.yaml": text }), "objects.yaml");

beforeAll(async () => {
  await server.start();
  const { stdout } = await run(pinned("flux"), [
    "install",
    "--export",
    "--components=source-controller,kustomize-controller",
  ]);
  const needed = stdout
    .split(/^---$/m)
    .filter((document) => /^kind: (Namespace|CustomResourceDefinition)$/m.test(document));
  await server.installCrds(fileWith(needed.join("---")));
});
afterAll(() => server.stop());

async function running(namespace: string, kinds = KINDS) {
  const { items } = await server.get(kinds, "-n", namespace);
  return items.map(({ metadata: { name, uid, generation }, spec, data }: any) => ({
    name,
    uid,
    generation,
    spec,
    data,
  }));
}

const adopted = (code: string, terraform = Terraform.inScratch()) =>
  terraform.synthCode(code.replaceAll("~/.kube/config", server.kubeconfig));

test("loose objects are taken over as they are, and stay so once `adopt` is gone", async () => {
  await server.kubectl(["apply", "-f", fileWith(LOOSE_OBJECTS)]);
  const before = await running("flux-system");
  expect(before).toHaveLength(7);
  const { code, report, status } = runImport([(await server.kubectl(["get", KINDS, "-A", "-o", "yaml"])).stdout]);
  expect([status, report]).toEqual([0, expect.not.stringContaining("overrides")]);

  const terraform = adopted(code);
  await terraform.apply();
  expect(await running("flux-system")).toEqual(before);
  expect((await server.get("kustomization/apps", "-n", "flux-system")).metadata).toMatchObject({
    labels: { team: "web" },
    annotations: { "meta.helm.sh/release-name": "flux-objects-fleet" },
  });

  const { changes } = await adopted(code.replaceAll("adopt: true,", ""), terraform).plan();
  expect(Object.values(changes)).toEqual(["update", "update", "update"]);
  await terraform.applyPlan();
  expect(await running("flux-system")).toEqual(before);

  // A new state, with the releases there already.
  await adopted(runImport([(await terraform.run(["show", "-json"])).stdout]).code).apply();
  expect(await running("flux-system")).toEqual(before);
});

test("the library's own releases and Secret are imported into another state", async () => {
  const old = Terraform.inScratch().synth((stack: TerraformStack) => {
    server.provider(stack);
    server.helmProvider(stack);
    const credentials = FluxGitCredentials.https({ username: "robot", password: "MARKER-password" });
    addFlux(stack, "plain", {
      namespace: "team",
      scope: FluxScope.NAMESPACE,
      source: FluxSource.git({ url: HTTPS_URL, branch: "main", credentials }),
      kustomizations: fullKustomizations("plain"),
      install: FluxInstall.existing(),
    });
  });
  await old.apply();
  const objects = async () => [
    ...(await running("team", `${KINDS},serviceaccounts,rolebindings`)),
    ...(await running("team", "secret,gitrepositories")).filter(({ name }: any) => !name.startsWith("sh.helm")),
  ];
  const before = await objects();
  const { code, report, status } = runImport([(await old.run(["show", "-json"])).stdout]);
  expect([status, code + report]).toEqual([0, expect.not.stringMatching(/MARKER|override/i)]);

  const terraform = adopted(code).setVariables({ platform_username: "robot", platform_password: "MARKER-password" });
  const { imports, changes } = await terraform.plan();
  expect([imports.length, new Set(Object.values(changes))]).toEqual([3, new Set(["update"])]);
  await terraform.applyPlan();
  expect(await objects()).toEqual(before);
});
