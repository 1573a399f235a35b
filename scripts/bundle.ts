// Joins the compiled modules that load together into a few files, as Node spends longer on finding a small file than
// on running it. The code is not minified, each module still runs when it is first required, and its old path leads to it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";

const FOLDER = "bundles";
const PLATFORMS = ["eks", "aks", "rosa", "cce"];
// Large, and all that JSON can hold. V8 reads JSON several times as fast as a literal.
const DATA_MODULES = ["generated/shapes"];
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

/** A module's id is its path in the compiled folder, without `.js`. */
export function bundle(lib: string): void {
  const exported = Object.keys(require(resolve(lib)) as object);
  const homes = homesOfModules(lib);
  mkdirSync(join(lib, FOLDER));
  for (const name of new Set(homes.values())) {
    const modules = [...homes].filter(([, home]) => home === name).map(([id]) => wrapped(lib, id, homes));
    write(lib, `${FOLDER}/${name}`, ["const bundledModules = {", ...modules, "};", LOADER]);
  }
  for (const id of homes.keys()) write(lib, id, [`module.exports = ${requireOf(id, id, homes)};`]);
  // Node finds the names for an ES module's `import` by reading this file's text.
  write(lib, "index", [
    'Object.defineProperty(exports, "__esModule", { value: true });',
    `const library = ${requireOf("index", "index", homes)};`,
    ...exported.map((name) => `exports.${name} = library.${name};`),
  ]);
}

/** The bundle of each module that has one. What is shared goes with the pools, so that nothing loads a platform for it. */
function homesOfModules(lib: string): Map<string, string> {
  const platforms = PLATFORMS.map((name) => [name, loadedBy(lib, `nodepools/${name}/index`)] as const);
  const shared = platforms
    .flatMap(([, ids]) => ids)
    .filter((id, index, all) => id.startsWith("core/") || all.indexOf(id) < index);
  const bundles = [
    ["api", loadedBy(lib, "index")] as const,
    ["pools", [...loadedBy(lib, "nodepools/build"), ...shared]] as const,
    ...platforms,
  ];
  const homes = new Map<string, string>();
  for (const [name, ids] of bundles) {
    // A module that finds files beside itself stays where it is.
    for (const id of ids) if (!homes.has(id) && !/\b__(dir|file)name\b/.test(read(lib, id))) homes.set(id, name);
  }
  return homes;
}

/** The modules that load as soon as one does. A lazy `require` is in a function, and so indented. */
function loadedBy(lib: string, entry: string): string[] {
  const ids = new Set([entry]);
  for (const id of ids) {
    const topLevel = read(lib, id).replace(/^ .*$/gm, "");
    for (const [, request] of topLevel.matchAll(OWN_REQUIRE)) ids.add(idOf(lib, id, request));
  }
  return [...ids];
}

function wrapped(lib: string, id: string, homes: ReadonlyMap<string, string>): string {
  const code = (DATA_MODULES.includes(id) ? asJson(lib, id) : read(lib, id)).replace(
    OWN_REQUIRE,
    (_, request: string) => {
      const target = idOf(lib, id, request);
      const home = homes.get(id);
      return homes.get(target) === home ? `loadBundled("${target}")` : requireOf(target, `${FOLDER}/${home}`, homes);
    },
  );
  // The brackets have V8 compile the function at once, which saves reading it twice.
  return `"${id}": (function (exports) {\n${code}}),`;
}

function asJson(lib: string, id: string): string {
  return `Object.assign(exports, JSON.parse(${JSON.stringify(JSON.stringify(require(resolve(lib, id))))}));\n`;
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
