import { createHash } from "node:crypto";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { FileContents } from "../../src";
import {
  add,
  bareStack,
  bytesOf,
  folderWith,
  INSTALL_TIME,
  manifestOf,
  synthOpenShift,
  text,
} from "../support/openshift";

const configOf = (props: object) => manifestOf("MachineConfig", props).spec.config;
const contentsOf = (contents: FileContents, more?: object) =>
  configOf({ files: [{ path: "/etc/a", contents }], ...more }).storage.files[0].contents;

test("a few lines give a whole manifest", () => {
  const { yaml, name, kind } = add(bareStack(), "MachineConfig", {
    name: "99-worker-chrony",
    openshiftVersion: "4.18",
    files: [{ path: "/etc/chrony.conf", contents: text("pool ntp.example.com iburst\n"), mode: "0644" }],
    units: [{ name: "chronyd.service", enabled: true, dropins: [{ name: "a.conf", contents: "[Service]\nNice=1\n" }] }],
    sshAuthorizedKeys: ["ssh-ed25519 AAAA"],
    kernelArguments: ["nosmt"],
  });
  expect([kind, name]).toEqual(["MachineConfig", "99-worker-chrony"]);
  expect(yaml).toBe(`apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 99-worker-chrony
  labels:
    machineconfiguration.openshift.io/role: worker
spec:
  config:
    ignition:
      version: 3.4.0
    passwd:
      users:
        - name: core
          sshAuthorizedKeys:
            - ssh-ed25519 AAAA
    storage:
      files:
        - path: /etc/chrony.conf
          mode: 420
          contents:
            compression: ""
            source: data:,pool%20ntp.example.com%20iburst%0A
    systemd:
      units:
        - name: chronyd.service
          enabled: true
          dropins:
            - name: a.conf
              contents: |
                [Service]
                Nice=1
  kernelArguments:
    - nosmt
`);
});

test.each([
  ["4.6", "3.1.0"],
  ["4.8", "3.2.0"],
  ["4.13.5", "3.2.0"],
  ["4.14", "3.4.0"],
  ["v4.18", "3.4.0"],
  ["4.19.0-rc.1", "3.5.0"],
  ["6.2", "3.5.0"],
  [undefined, "3.2.0"],
])("OpenShift %s gets Ignition %s", (openshiftVersion, version) => {
  expect(configOf({ openshiftVersion })).toEqual({ ignition: { version } });
});

test.each([
  [{ discard: true }, "3.4.0"],
  [{ discard: true, cex: true }, "3.5.0"],
])("with no version, %j raises Ignition to %s", (more, version) => {
  const storage = { luks: [{ name: "a", device: "/dev/sdb", ...more }] };
  expect(configOf({ storage, waive: INSTALL_TIME }).ignition.version).toBe(version);
});

test("the version can come from the context, and else from the pool", () => {
  const versionIn = (context: unknown, more?: object) => {
    const stack = bareStack();
    stack.node.setContext("cdktf-managed-k8s:openshiftVersion", context);
    const pool = add(stack, "MachineConfigPool", { openshiftVersion: "4.14" }, "pool");
    return /version: (.*)/.exec(add(stack, "MachineConfig", { role: undefined, pool, ...more }).yaml)?.[1];
  };
  expect([versionIn(undefined), versionIn("4.19"), versionIn("4.19", { openshiftVersion: "4.12" })]).toEqual([
    "3.4.0",
    "3.5.0",
    "3.2.0",
  ]);
  expect(() => versionIn(4.18)).toThrow("the context key cdktf-managed-k8s:openshiftVersion is 4.18 [MCO-011]");
});

describe("contents", () => {
  const long = "server 0.rhel.pool.ntp.org iburst\n".repeat(20);

  test("take the shortest encoding, and always say their compression (butane#332)", () => {
    expect(contentsOf(text(""))).toEqual({ compression: "", source: "data:," });
    expect(contentsOf(text("a b+c~"))).toEqual({ compression: "", source: "data:,a%20b%2Bc~" });
    expect(contentsOf(text("{ a b c d }\n"))).toEqual({ compression: "", source: "data:;base64,eyBhIGIgYyBkIH0K" });
    expect(contentsOf(text(long), { openshiftVersion: "4.9" }).compression).toBe("");
  });

  // A changed byte here reboots every user's nodes. The values are what zlib 1.2 gives at level 9.
  test("have pinned bytes when they are compressed", () => {
    expect(contentsOf(text(long))).toEqual({
      compression: "gzip",
      source: "data:;base64,H4sIAAAAAAACAytOLSpLLVIw0CvKSM3RK8jPz9HLKynQyy9KV8hMKi0qLuEqHlUxqmLAVQAAXUPtkagCAAA=",
    });
    const varied = Array.from({ length: 20_000 }, (_, index) => `key${(index * 7919) % 1009} = ${index % 97}\n`).join(
      "",
    );
    expect(
      createHash("sha256")
        .update(contentsOf(text(varied)).source)
        .digest("hex"),
    ).toBe("a7d031bc64ea07294b5bf5e9b8fe374213ddb4cf2d9407c04578ebe1519577e0");
  });

  test("give back any bytes, however they came in", async () => {
    const repeated = fc
      .tuple(fc.uint8Array({ maxLength: 9 }), fc.nat(200))
      .map(([part, count]) => Buffer.concat(Array(count).fill(part)));
    const anyBytes = fc.oneof(
      fc.uint8Array({ maxLength: 300 }).map((bytes) => Buffer.from(bytes)),
      fc.string().map((value) => Buffer.from(value)),
      repeated,
    );
    const encodings = new Set();
    await fc.assert(
      fc.asyncProperty(anyBytes, async (bytes) => {
        const contents = contentsOf(FileContents.base64(bytes.toString("base64")));
        encodings.add(contents.compression + contents.source[5]);
        expect((await bytesOf(contents)).equals(bytes)).toBe(true);
        expect(contentsOf(FileContents.localFile(join(folderWith({ a: bytes }), "a")))).toEqual(contents);
      }),
      { seed: 1, numRuns: 200 },
    );
    expect(encodings.size).toBe(3);
  });

  test("give back any text", async () => {
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: "binary" }), async (value) => {
        const marked = `\${a} %{b} $\${c} e\u0301${value}`;
        expect((await bytesOf(contentsOf(text(marked)))).toString()).toBe(marked);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("keep a URL as it is, and take base64 that is wrapped", () => {
    expect(contentsOf(FileContents.url("data:text/plain;base64,YQ=="))).toEqual({
      source: "data:text/plain;base64,YQ==",
    });
    expect(contentsOf(FileContents.base64("YWJj\nZA==\n")).source).toBe("data:,abcd");
  });
});

test("modes are octal, and an owner in digits is an id", () => {
  const files = ["755", "0o600", "0000"].map((mode) => ({
    path: `/etc/${mode}`,
    contents: text(""),
    mode,
    user: "1000",
    group: "wheel",
  }));
  expect(configOf({ files }).storage.files).toMatchObject(
    [493, 384, 0].map((mode) => ({ mode, user: { id: 1000 }, group: { name: "wheel" } })),
  );
});

describe("a tree", () => {
  const tree = () => {
    const localPath = folderWith({ "z.conf": "z", "bin/run": "run", ".hidden": "h", "B.conf": "b" });
    chmodSync(join(localPath, "bin/run"), 0o700);
    return localPath;
  };
  const listed = (props: object) =>
    configOf(props).storage.files.map(
      ({ path, mode, contents }: any) => `${path} ${mode.toString(8)} ${contents.source}`,
    );

  test("gives every file in order, with a mode by its execute bits and no local path", () => {
    expect(listed({ trees: [{ localPath: tree(), path: "/etc/a/" }] })).toEqual([
      "/etc/a/.hidden 644 data:,h",
      "/etc/a/B.conf 644 data:,b",
      "/etc/a/bin/run 755 data:,run",
      "/etc/a/z.conf 644 data:,z",
    ]);
  });

  test("lets an entry with no contents adjust one file", () => {
    const lines = listed({
      trees: [{ localPath: tree(), path: "/etc", mode: "0640" }],
      files: [{ path: "/etc/z.conf", mode: "0600" }],
    });
    expect(lines).toEqual([
      "/etc/z.conf 600 data:,z",
      "/etc/.hidden 640 data:,h",
      "/etc/B.conf 640 data:,b",
      "/etc/bin/run 640 data:,run",
    ]);
  });

  test("warns of a stray file, and of a private one that has no mode", () => {
    const localPath = folderWith({ ".DS_Store": "", key: "" });
    chmodSync(join(localPath, ".DS_Store"), 0o644);
    chmodSync(join(localPath, "key"), 0o600);
    const warningsOf = (files?: object[]) =>
      synthOpenShift((stack) => add(stack, "MachineConfig", { trees: [{ localPath, path: "/etc" }], files })).warnings;
    expect(warningsOf()).toEqual([
      expect.stringContaining('".DS_Store" goes to the nodes'),
      expect.stringContaining('"key" is private'),
    ]);
    expect(warningsOf([{ path: "/etc/key", mode: "0600" }])).toHaveLength(1);
  });

  test("refuses a link, and a file that an entry also gives", () => {
    const localPath = tree();
    const files = [{ path: "/etc/z.conf", contents: text("") }];
    expect(() => configOf({ trees: [{ localPath, path: "/etc" }], files })).toThrow(
      'trees[0] is "/etc/z.conf" [MCO-014]',
    );
    symlinkSync("../z.conf", join(localPath, "bin/link"));
    expect(() => configOf({ trees: [{ localPath }] })).toThrow('[MCO-072]; "bin/link" is a link');
  });
});

test("raw Ignition joins what the props give, and the user's object stays as it was", () => {
  const config = {
    ignition: { timeouts: { httpTotal: 5 } },
    storage: { files: [{ path: "/etc/b", contents: { source: "data:,b" } }] },
  };
  const before = JSON.stringify(config);
  expect(configOf({ files: [{ path: "/etc/a", contents: text("a") }], config })).toEqual({
    ignition: { version: "3.2.0", timeouts: { httpTotal: 5 } },
    storage: { files: [{ path: "/etc/a", contents: { compression: "", source: "data:,a" } }, config.storage.files[0]] },
  });
  expect(JSON.stringify(config)).toBe(before);
});
