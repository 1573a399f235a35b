import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Token } from "cdktf";
import { expression } from "../../core/expression";
import { InputError, isFolder, readBytes, withFileErrors } from "../../core/input";
import { isToken } from "../../core/tokens";
import { File, Owner } from "../ignition/types";
import { MachineConfigFile, MachineConfigManifestProps, MachineConfigTree } from "../machine-config";
import { plainMode } from "../rules/paths";
import { localFiles } from "../rules/props";
import { encoded, readLocal, resourceOf } from "./contents";
import { Drafting } from "./drafting";

const RENAMES = {
  "contents.verification.hash": "hash",
  "contents.source": "contents",
  "contents.compression": "contents",
};

interface LocalFile {
  readonly relativePath: string;
  readonly bytes: Buffer;
  readonly isExecutable: boolean;
}

/** The entries of `files`, and then the rest of each tree. */
export function resolveFiles({ files = [], trees = [] }: MachineConfigManifestProps, drafting: Drafting): File[] {
  const ofTrees = trees.flatMap((tree, index) => resolveTree(tree, `trees[${index}]`, drafting));
  const adjusted = new Set<File | undefined>();
  const own = files.map((file, index) => {
    const base = file.contents ? undefined : ofTrees.find(({ path }) => path === file.path);
    adjusted.add(base);
    return resolveFile(file, `files[${index}]`, base ?? {}, drafting);
  });
  return [...own, ...ofTrees.filter((file) => !adjusted.has(file))];
}

function resolveFile(file: MachineConfigFile, prop: string, base: File, drafting: Drafting): File {
  const resource = file.contents ? resourceOf(file.contents, `${prop}.contents`, drafting) : base.contents;
  return drafting.from(
    { prop, renames: RENAMES },
    {
      path: file.path,
      mode: modeOf(file.mode, `${prop}.mode`, drafting) ?? base.mode,
      user: ownerOf(file.user) ?? base.user,
      group: ownerOf(file.group) ?? base.group,
      overwrite: file.overwrite,
      contents: file.hash === undefined ? resource : { ...resource, verification: { hash: file.hash } },
    },
  );
}

function resolveTree(tree: MachineConfigTree, prop: string, drafting: Drafting): File[] {
  const mode = modeOf(tree.mode, `${prop}.mode`, drafting);
  const found = readLocal(`${prop}.localPath`, tree.localPath, drafting, (root) => {
    if (!isFolder(root)) throw new InputError("it is not a folder; for one file, use FileContents.localFile");
    return [...filesOfTree(root, "")];
  });
  if (found?.length === 0) {
    const fix = "it holds no file, so nothing is written";
    drafting.report(localFiles, { path: `${prop}.localPath`, value: tree.localPath, fix, severity: "warning" });
  }
  return (found ?? []).map(({ relativePath, bytes, isExecutable }) =>
    drafting.from(
      { prop, isWhole: true },
      {
        path: `${(tree.path ?? "").replace(/\/$/, "")}/${relativePath}`,
        mode: mode ?? (isExecutable ? 0o755 : 0o644),
        user: ownerOf(tree.user),
        group: ownerOf(tree.group),
        contents: encoded(bytes, drafting),
      },
    ),
  );
}

/** In the order of their names, which does not depend on the file system. */
function* filesOfTree(root: string, folder: string): Iterable<LocalFile> {
  for (const name of withFileErrors(() => readdirSync(join(root, folder))).sort()) {
    const relativePath = folder ? `${folder}/${name}` : name;
    const stats = withFileErrors(() => lstatSync(join(root, relativePath)));
    if (stats.isDirectory()) {
      yield* filesOfTree(root, relativePath);
    } else if (stats.isFile()) {
      yield { relativePath, bytes: readBytes(join(root, relativePath)), isExecutable: (stats.mode & 0o111) !== 0 };
    } else {
      throw new InputError(
        `${JSON.stringify(relativePath)} is a link or a special file, which a running node cannot get; put a copy there`,
      );
    }
  }
}

function modeOf(value: string | undefined, path: string, drafting: Drafting): number | undefined {
  if (value === undefined) return undefined;
  if (isToken(value)) return Token.asNumber(expression`parseint(${value}, 8)`);
  if (!/^(0o?)?[0-7]{3,4}$/.test(value))
    return drafting.refuse(plainMode, { path, value, fix: 'give octal digits, such as "0644"' });
  const mode = parseInt(value.replace("o", ""), 8);
  if (mode > 0o777) drafting.report(plainMode, { path, value });
  return mode;
}

/** As chown reads it. A token is taken for a name. */
function ownerOf(owner: string | undefined): Owner | undefined {
  if (owner === undefined) return undefined;
  return /^\d+$/.test(owner) ? { id: Number(owner) } : { name: owner };
}
