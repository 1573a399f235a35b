import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, TerraformStack } from "cdktf";
import {
  FileContents,
  KubeletConfigManifest,
  MachineConfigManifest,
  MachineConfigPoolManifest,
  OpenShiftManifest,
} from "../src";

/**
 * A file for each manifest of one cluster. Of every twenty, one is a pool and one its KubeletConfig. Half of the rest
 * are for `worker`, and so for every pool, which is the most work for the rules that span manifests.
 */
export function writeManifests(folder: string, count: number): void {
  const stack = new TerraformStack(new App({ outdir: folder }), "bench");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (let index = 0; index < count; index++)
    writeFileSync(join(folder, `${index}.yaml`), manifestAt(stack, index).yaml);
}

function manifestAt(stack: TerraformStack, index: number): OpenShiftManifest {
  const [name, pool] = [`config${index}`, `pool${Math.floor(index / 20)}`];
  if (index % 20 === 0) return new MachineConfigPoolManifest(stack, name, { name: pool });
  if (index % 20 === 1) return new KubeletConfigManifest(stack, name, { name, role: pool, kubelet: { maxPods: 500 } });
  return new MachineConfigManifest(stack, name, {
    name,
    role: index % 2 === 0 ? "worker" : pool,
    files: [
      { path: `/etc/${name}.conf`, contents: FileContents.text(`server ${name}\n`.repeat(100)), mode: "0644" },
      { path: "/etc/shared.conf", contents: FileContents.text(name) },
    ],
    units: [
      {
        name: `${name}.service`,
        enabled: true,
        contents: "[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n",
      },
    ],
  });
}
