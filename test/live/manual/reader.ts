import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pinned, ROOT, run, RunOptions, scratch } from "../lab/programs";

const CDKTF_JSON = {
  language: "typescript",
  app: "node --require tsx/cjs main.ts",
  projectId: "manual",
  sendCrashReports: "false",
};

/** A folder of someone who reads the manual: a cdktf app with the compiled library and the commands. */
export class Reader {
  readonly folder = scratch();

  constructor(private readonly env: Record<string, string> = {}) {
    const modules = join(this.folder, "node_modules");
    mkdirSync(join(modules, ".bin"), { recursive: true });
    for (const name of readdirSync(join(ROOT, "node_modules")).filter((entry) => !entry.startsWith("."))) {
      symlinkSync(join(ROOT, "node_modules", name), join(modules, name));
    }
    symlinkSync(ROOT, join(modules, "cdktf-managed-k8s"));
    symlinkSync(pinned("cdktf"), join(modules, ".bin/cdktf"));
    const command = `#!/bin/sh\nexec node '${join(ROOT, "lib/cli/main.js")}' "$@"\n`;
    writeFileSync(join(modules, ".bin/managed-k8s"), command, { mode: 0o755 });
    this.write({ "package.json": "{}", "cdktf.json": JSON.stringify(CDKTF_JSON) });
  }

  write(files: Record<string, string>): this {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), text);
    }
    return this;
  }

  read(path: string): string {
    return readFileSync(join(this.folder, path), "utf8");
  }

  shell(script: string, { env, ...options }: RunOptions = {}) {
    return run("bash", ["-e", "-o", "pipefail", "-c", script], {
      cwd: this.folder,
      env: { ...this.env, ...env },
      ...options,
    });
  }

  /** Runs an app as `cdktf synth` would, without that command's seconds of start-up. */
  synth(file: string, outdir: string, options: RunOptions = {}) {
    return this.shell(`mkdir -p ${outdir} && CDKTF_OUTDIR=${outdir} node --require tsx/cjs ${file}`, options);
  }

  warningsIn(outdir: string): string[] {
    const stacks = Object.values<any>(JSON.parse(this.read(`${outdir}/manifest.json`)).stacks);
    return stacks.flatMap(({ annotations }) => annotations.map(({ message }: any) => message));
  }

  /** What a `console` block would look like if its one command were run now. */
  async replay(block: string): Promise<string> {
    const [prompt] = block.split("\n");
    return `${prompt}\n${(await this.shell(prompt.replace(/^\$ /, ""), { allow: [0, 1] })).stdout}`;
  }
}
