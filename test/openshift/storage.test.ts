import { InstallTimeStorage } from "../../src";
import { manifestOf } from "../support/openshift";

const configOf = (storage: InstallTimeStorage, more?: object) =>
  manifestOf("MachineConfig", { storage, ...more }).spec.config;
const mirror = ["/dev/sda", "/dev/sdb"];
const wiped = (device: string, format: string, label: string) => ({ device, format, label, wipeFilesystem: true });
const tang = [{ url: "https://tang.example.com", thumbprint: "a" }];

test("a mirrored and encrypted boot device has the layout that RHCOS expects", () => {
  const byLabel = (label: string) => [1, 2].map((disk) => `/dev/disk/by-partlabel/${label}-${disk}`);
  expect(configOf({ bootDevice: { mirror, luks: { tpm2: true, tang, threshold: 2 } } }).storage).toEqual({
    disks: mirror.map((device, index) => ({
      device,
      wipeTable: true,
      partitions: [
        { label: `bios-${index + 1}`, sizeMiB: 1, typeGuid: "21686148-6449-6E6F-744E-656564454649" },
        { label: `esp-${index + 1}`, sizeMiB: 127, typeGuid: "C12A7328-F81F-11D2-BA4B-00A0C93EC93B" },
        { label: `boot-${index + 1}`, sizeMiB: 384 },
        { label: `root-${index + 1}` },
      ],
    })),
    raid: [
      { name: "md-boot", level: "raid1", devices: byLabel("boot"), options: ["--metadata=1.0"] },
      { name: "md-root", level: "raid1", devices: byLabel("root") },
    ],
    luks: [
      {
        name: "root",
        label: "luks-root",
        device: "/dev/md/md-root",
        wipeVolume: true,
        clevis: { tpm2: true, tang, threshold: 2 },
      },
    ],
    filesystems: [
      ...byLabel("esp").map((device, index) => wiped(device, "vfat", `esp-${index + 1}`)),
      wiped("/dev/md/md-boot", "ext4", "boot"),
      wiped("/dev/mapper/root", "xfs", "root"),
    ],
  });
});

test.each([
  ["aarch64", ["reserved-1 1", "esp-1 127"], 4],
  ["ppc64le", ["prep-1 4", "reserved-1 1"], 2],
])("a mirror on %s starts with %j", (layout, firmware, filesystemCount) => {
  const { disks, filesystems } = configOf({ bootDevice: { layout, mirror } }).storage;
  expect(disks[0].partitions.slice(0, 2).map(({ label, sizeMiB }: any) => `${label} ${sizeMiB}`)).toEqual(firmware);
  expect(filesystems).toHaveLength(filesystemCount);
  expect(filesystems.at(-1)).toEqual(wiped("/dev/md/md-root", "xfs", "root"));
});

test.each([
  ["x86_64", undefined, "/dev/disk/by-partlabel/root"],
  ["s390x-virt", undefined, "/dev/disk/by-partlabel/root"],
  ["s390x-eckd", "/dev/dasda", "/dev/dasda2"],
  ["s390x-zfcp", "/dev/sdb", "/dev/sdb4"],
])("on %s with the disk %s, root is encrypted on %s", (layout, device, root) => {
  expect(configOf({ bootDevice: { layout, luks: { tang, device } } }).storage.luks[0].device).toBe(root);
});

test("an entry for a mirrored disk adjusts its partitions, and adds others after them", () => {
  const { disks, filesystems } = configOf({
    bootDevice: { mirror },
    disks: [{ device: "/dev/sda", partitions: [{ label: "var-1" }, { label: "root-1", sizeMiB: 10240 }] }],
    filesystems: [{ device: "/dev/md/md-root", format: "ext4" }],
  }).storage;
  expect(disks.map(({ wipeTable }: any) => wipeTable)).toEqual([true, true]);
  expect(disks[0].partitions.slice(3)).toEqual([{ label: "root-1", sizeMiB: 10240 }, { label: "var-1" }]);
  expect(filesystems.at(-1)).toEqual(wiped("/dev/md/md-root", "ext4", "root"));
});

test.each([
  ["4.19", undefined, ["--cipher", "aes-cbc-essiv:sha256"]],
  ["4.19", ["--cipher=a"], ["--cipher=a"]],
  ["4.20", undefined, undefined],
])("FIPS on %s turns the options %j into %j", (openshiftVersion, options, expected) => {
  const { luks } = configOf(
    { luks: [{ name: "a", device: "/dev/sdb", options }] },
    { fips: true, openshiftVersion },
  ).storage;
  expect(luks[0].options).toEqual(expected);
});

describe("a mount unit", () => {
  test("has systemd's name for the path, and waits for the network if Tang unlocks the device", () => {
    const { systemd, storage } = configOf({
      luks: [{ name: "my-data", device: "/dev/sdb", clevis: { tang } }],
      filesystems: [
        {
          device: "/dev/mapper/my-data",
          format: "xfs",
          path: "/var/my-é 1%",
          mountOptions: ["prjquota"],
          withMountUnit: true,
        },
      ],
    });
    expect(storage.filesystems[0]).not.toHaveProperty("withMountUnit");
    expect(systemd.units).toEqual([
      {
        name: String.raw`var-my\x2d\xc3\xa9\x201\x25.mount`,
        enabled: true,
        contents: String.raw`[Unit]
Requires=systemd-fsck@dev-mapper-my\x2ddata.service
After=systemd-fsck@dev-mapper-my\x2ddata.service

[Mount]
Where=/var/my-${"é"} 1%%
What=/dev/mapper/my-data
Type=xfs
Options=prjquota,_netdev

[Install]
RequiredBy=remote-fs.target
`,
      },
    ]);
  });

  test("turns on swap, and takes drop-ins from a unit of its name", () => {
    const dropins = [{ name: "a.conf", contents: "[Swap]\nPriority=1\n" }];
    const filesystems = [{ device: "/dev/sdb", format: "swap", withMountUnit: true }];
    expect(configOf({ filesystems }, { units: [{ name: "dev-sdb.swap", dropins }] }).systemd.units).toEqual([
      {
        name: "dev-sdb.swap",
        enabled: true,
        contents: "[Swap]\nWhat=/dev/sdb\n\n[Install]\nRequiredBy=swap.target\n",
        dropins,
      },
    ]);
  });
});
