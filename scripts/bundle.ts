// Joins the compiled modules that load together into a few files, as Node spends longer on finding a small file than
// on running it. The code is not minified, each module still runs when it is first required, and its old path
// leads to it. The index loads each export when it is first read.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";

const FOLDER = "bundles";
const FIRST_USED = ["cluster/cluster", "cluster/taint", "nodepools/managed-node-pool"];
const PLATFORMS = ["eks", "aks", "rosa", "cce"];
/** Each of these takes only what it loads from its own top folder, so that nothing else loads it for a shared module. */
const OWN_BUNDLES = { openshift: "openshift/review", impact: "impact/assess", rollouts: "impact/openshift/index" };
const SHAPES = "generated/shapes";
const OWN_REQUIRE = /\brequire\("(\.[^"]*)"\)/g;
const LOADER = `const bundledExports = new Map();
function loadBundled(id) {
    if (!bundledExports.has(id)) {
        bundledExports.set(id, {});
        try {
            bundledModules[id](bundledExports.get(id));
        } catch (error) {
            bundledExports.delete(id);
            throw error;
        }
    }
    return bundledExports.get(id);
}
module.exports = loadBundled;`;
const LAZY_EXPORT = `function lazyExport(name, make) {
    let made;
    Object.defineProperty(exports, name, { enumerable: true, configurable: true, get: () => (made ??= make()) });
}`;

/** A module's id is its path in the compiled folder, without `.js`. */
export function bundle(lib: string): void {
  const exported = modulesOfExports(lib);
  const homes = homesOfModules(lib);
  mkdirSync(join(lib, FOLDER));
  for (const name of new Set(homes.values())) {
    const modules = [...homes].filter(([, home]) => home === name).map(([id]) => wrapped(lib, id, homes));
    write(lib, `${FOLDER}/${name}`, ["const bundledModules = {", ...modules, "};", LOADER]);
  }
  for (const id of homes.keys()) write(lib, id, [`module.exports = ${requireOf(id, id, homes)};`]);
  write(lib, "index", [
    'Object.defineProperty(exports, "__esModule", { value: true });',
    // Node finds the names for an ES module's `import` by reading such assignments.
    ...exported.map(([name]) => `exports.${name} = undefined;`),
    LAZY_EXPORT,
    ...exported.map(([name, id]) => `lazyExport("${name}", () => ${requireOf(id, "index", homes)}.${name});`),
  ]);
}

/** Each export of the index, with the module that it comes from. */
function modulesOfExports(lib: string): [name: string, id: string][] {
  const exportsOf = (id: string): Record<string, unknown> => require(resolve(lib, id)) as Record<string, unknown>;
  const ids = requiredBy(lib, "index");
  return Object.entries(exportsOf("index")).map(([name, value]) => {
    const source = ids.find((id) => exportsOf(id)[name] === value);
    if (!source) throw new Error(`src/index.ts must export ${name} from another module, under the same name`);
    return [name, source];
  });
}

/** The bundle of each module that has one. What is shared goes with the pools, so that nothing loads a platform for it. */
function homesOfModules(lib: string): Map<string, string> {
  const platforms = PLATFORMS.map((name) => [name, loadedBy(lib, `nodepools/${name}/index`)] as const);
  const shared = platforms
    .flatMap(([, ids]) => ids)
    .filter((id, index, all) => id.startsWith("core/") || all.indexOf(id) < index);
  const pools = loadedBy(lib, "nodepools/build");
  const exported = loadedBy(lib, "index").slice(1);
  const ofPools = new Set([...pools, ...platforms.flatMap(([, ids]) => ids)]);
  const bundles = [
    ["api", [...FIRST_USED.flatMap((id) => loadedBy(lib, id)), ...exported.filter((id) => ofPools.has(id))]] as const,
    ["exports", exported] as const,
    ["pools", [...pools, ...shared]] as const,
    ...platforms,
    ...Object.entries(OWN_BUNDLES).map(([name, entry]) => {
      const folder = `${entry.split("/")[0]}/`;
      return [name, loadedBy(lib, entry).filter((id) => id.startsWith(folder))] as const;
    }),
  ];
  const homes = new Map<string, string>();
  for (const [name, ids] of bundles) {
    // A module that finds files beside itself stays where it is.
    for (const id of ids) if (!homes.has(id) && !/\b__(dir|file)name\b/.test(read(lib, id))) homes.set(id, name);
  }
  return homes;
}

/** The modules that load as soon as one does. */
function loadedBy(lib: string, entry: string): string[] {
  const ids = new Set([entry]);
  for (const id of ids) for (const next of requiredBy(lib, id)) ids.add(next);
  return [...ids];
}

/** Leaves out each lazy `require`, which is in a function, and so indented. */
function requiredBy(lib: string, id: string): string[] {
  const topLevel = read(lib, id).replace(/^ .*$/gm, "");
  return Array.from(topLevel.matchAll(OWN_REQUIRE), ([, request]) => idOf(lib, id, request));
}

function wrapped(lib: string, id: string, homes: ReadonlyMap<string, string>): string {
  const code = (id === SHAPES ? shapesOnDemand(lib) : read(lib, id)).replace(OWN_REQUIRE, (_, request: string) => {
    const target = idOf(lib, id, request);
    const home = homes.get(id);
    return homes.get(target) === home ? `loadBundled("${target}")` : requireOf(target, `${FOLDER}/${home}`, homes);
  });
  // The brackets have V8 compile the function at once, which saves reading it twice.
  return `"${id}": (function (exports) {\n${code}}),`;
}

/** An app reads few of the shapes, so each is JSON text until it is first used. */
function shapesOnDemand(lib: string): string {
  const shapes = Object.entries((require(resolve(lib, SHAPES)) as { SHAPES: object }).SHAPES);
  const texts = shapes.map(([name, shape]) => `    ["${name}", ${JSON.stringify(JSON.stringify(shape))}],\n`);
  return `exports.SHAPES = {};
for (const [name, text] of [\n${texts.join("")}]) {
    let shape;
    Object.defineProperty(exports.SHAPES, name, { enumerable: true, get: () => (shape ??= JSON.parse(text)) });
}
`;
}

/** The expression by which the file `from` gets a module. */
function requireOf(id: string, from: string, homes: ReadonlyMap<string, string>): string {
  const home = homes.get(id);
  const path = posix.relative(posix.dirname(from), home ? `${FOLDER}/${home}` : id);
  return `require("${path.startsWith(".") ? path : `./${path}`}.js")${home ? `("${id}")` : ""}`;
}

function idOf(lib: string, from: string, request: string): string {
  const path = posix.join(posix.dirname(from), request);
  return existsSync(join(lib, `${path}.js`)) ? path : posix.join(path, "index");
}

function read(lib: string, id: string): string {
  return readFileSync(join(lib, `${id}.js`), "utf8");
}

function write(lib: string, id: string, lines: string[]): void {
  writeFileSync(join(lib, `${id}.js`), ['"use strict";', ...lines, ""].join("\n"));
}
