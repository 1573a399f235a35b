import { repeats } from "../../core/checks";
import { Finding } from "../../core/rule";
import { isKnown } from "../../core/tokens";
import { Node } from "../ignition/types";
import { Subject } from "../subject";
import { At, cleanPath, CONFIG, itemsAt, ManifestRule, nodesOf, repeated, SOURCES, STORAGE, unitsOf } from "./shared";

export const noRepeats: ManifestRule = {
  id: "MCO-014",
  severity: "error",
  summary:
    "One config has no path, unit, drop-in, user, key or device twice. In Ignition 2, the last file or unit wins.",
  fix: "keep only one",
  source: SOURCES.ignition,
  *check(subject) {
    for (const [at, { dropins }] of unitsOf(subject)) yield* repeated(itemsAt(`${at}.dropins`, dropins), "name");
    const nodes = nodesOf(subject).map(([at, { path }]): At<Node> => [at, { path: path && cleanPath(path) }]);
    for (const finding of [...repeated(nodes, "path"), ...repeated(unitsOf(subject), "name")]) {
      const isReplaced = subject.isSpec2 && /\.(files|units)\[/.test(finding.path);
      yield isReplaced
        ? { ...finding, fix: "it replaces an earlier entry; keep only one", severity: "warning" }
        : finding;
    }
    // The operator joins the users of spec 2, and their keys.
    if (!subject.isSpec2) yield* repeatedUsers(subject);
    yield* otherRepeats(subject);
  },
};

function* repeatedUsers({ ignition: { passwd } }: Subject): Iterable<Finding> {
  for (const section of ["users", "groups"] as const) {
    const entries = itemsAt(`${CONFIG}.passwd.${section}`, passwd?.[section]);
    yield* repeated(entries, "name");
    for (const [at, { sshAuthorizedKeys, groups }] of entries) {
      yield* withoutValues(repeated(itemsAt(`${at}.sshAuthorizedKeys`, sshAuthorizedKeys)));
      yield* repeated(itemsAt(`${at}.groups`, groups));
    }
  }
}

function* otherRepeats({ ignition: { ignition, storage = {} } }: Subject): Iterable<Finding> {
  yield* repeated(itemsAt(`${STORAGE}.disks`, storage.disks), "device");
  yield* repeated(itemsAt(`${STORAGE}.filesystems`, storage.filesystems), "device");
  const [arrays, volumes] = [itemsAt(`${STORAGE}.raid`, storage.raid), itemsAt(`${STORAGE}.luks`, storage.luks)];
  yield* repeated(arrays, "name");
  for (const [at, { devices }] of arrays) yield* repeated(itemsAt(`${at}.devices`, devices));
  yield* repeated(volumes, "name");
  for (const [at, { clevis, openOptions }] of volumes) {
    yield* repeated(itemsAt(`${at}.clevis.tang`, clevis?.tang), "url");
    yield* repeated(itemsAt(`${at}.openOptions`, openOptions));
  }
  yield* repeated(itemsAt(`${CONFIG}.ignition.proxy.noProxy`, ignition?.proxy?.noProxy));
  for (const [path, resources] of [
    ["config.merge", ignition?.config?.merge],
    ["security.tls.certificateAuthorities", ignition?.security?.tls?.certificateAuthorities],
  ] as const) {
    for (const [index] of repeats(resources, (resource) => (isKnown(resource?.source) ? resource.source : undefined))) {
      yield { path: `${CONFIG}.ignition.${path}[${index}].source` };
    }
  }
}

function withoutValues(findings: Finding[]): Finding[] {
  return findings.map(({ path, fix }) => ({ path, fix }));
}
