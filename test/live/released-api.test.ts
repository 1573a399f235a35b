import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { recordApi } from "../frozen/record-api";

// This needs a compile and nothing of the lab, as the workflows run it too.

const ROOT = join(__dirname, "../..");
const scratch = mkdtempSync(join(tmpdir(), "managed-k8s-api-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const RELEASED = JSON.parse(readFileSync(join(ROOT, "test/frozen/released/api.json"), "utf8"));

/** A package with only the assembly. The real one would make jsii-diff load every optional peer. */
function packageOf(assembly: any): string {
  const folder = mkdtempSync(join(scratch, "package-"));
  const { name, version, dependencies } = assembly;
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, version, dependencies, jsii: {} }));
  writeFileSync(join(folder, ".jsii"), JSON.stringify(assembly));
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  return folder;
}

function breaksOf(assembly: object): string[] {
  const args = [
    require.resolve("jsii-diff/bin/jsii-diff"),
    packageOf(RELEASED),
    packageOf(assembly),
    "--keys",
    "--error-on=all",
  ];
  const { stderr, status } = spawnSync(process.execPath, args, { encoding: "utf8" });
  return status === 0 ? [] : stderr.trim().split("\n");
}

test("jsii-diff finds no break of the released API", () => {
  expect(breaksOf(recordApi())).toEqual([]);
});

test("it does find a prop that is gone, and one that is now required", () => {
  const broken: any = recordApi();
  const props = broken.types["cdktf-managed-k8s.ManagedNodePoolProps"];
  props.properties = props.properties.filter(({ name }: any) => name !== "spot");
  delete props.properties.find(({ name }: any) => name === "labels").optional;
  const breaks = breaksOf(broken).join("\n");
  expect(breaks).toContain("[removed:cdktf-managed-k8s.ManagedNodePoolProps.spot]");
  expect(breaks).toMatch(/labels.*\[strengthened:cdktf-managed-k8s.ManagedNodePool/);
});
