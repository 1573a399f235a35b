// Ignition 3.5, as far as the rules read it. Any field may be missing, and any string or number may be a token.

export interface Resource {
  readonly source?: string;
  readonly compression?: string;
  readonly httpHeaders?: { readonly name?: string; readonly value?: string }[];
  readonly verification?: { readonly hash?: string };
}

export interface Owner {
  readonly id?: number;
  readonly name?: string;
}

export interface Node {
  readonly path?: string;
  readonly overwrite?: boolean;
  readonly user?: Owner;
  readonly group?: Owner;
  readonly mode?: number;
  /** Spec 2 only. */
  readonly filesystem?: string;
}

export interface File extends Node {
  readonly contents?: Resource;
  /** A boolean in spec 2. */
  readonly append?: Resource[] | boolean;
}

export interface Link extends Node {
  readonly target?: string;
  readonly hard?: boolean;
}

export interface Dropin {
  readonly name?: string;
  readonly contents?: string;
}

export interface Unit extends Dropin {
  readonly enabled?: boolean;
  readonly mask?: boolean;
  readonly dropins?: Dropin[];
}

export interface Partition {
  readonly label?: string;
  readonly number?: number;
  readonly startMiB?: number;
  readonly sizeMiB?: number;
  readonly typeGuid?: string;
  readonly guid?: string;
  readonly shouldExist?: boolean;
}

export interface Disk {
  readonly device?: string;
  readonly wipeTable?: boolean;
  readonly partitions?: Partition[];
}

export interface Filesystem {
  /** Spec 2 only. */
  readonly name?: string;
  readonly device?: string;
  readonly format?: string;
  readonly path?: string;
  readonly label?: string;
  readonly uuid?: string;
  readonly wipeFilesystem?: boolean;
  readonly options?: string[];
  readonly mountOptions?: string[];
}

export interface Raid {
  readonly name?: string;
  readonly level?: string;
  readonly devices?: string[];
  readonly spares?: number;
  readonly options?: string[];
}

export interface Clevis {
  readonly tpm2?: boolean;
  readonly threshold?: number;
  readonly tang?: { readonly url?: string; readonly thumbprint?: string; readonly advertisement?: string }[];
  readonly custom?: { readonly pin?: string; readonly config?: string; readonly needsNetwork?: boolean };
}

export interface Luks {
  readonly name?: string;
  readonly device?: string;
  readonly label?: string;
  readonly clevis?: Clevis;
  readonly cex?: { readonly enabled?: boolean };
  readonly keyFile?: Resource;
  readonly wipeVolume?: boolean;
  readonly discard?: boolean;
  readonly options?: string[];
  readonly openOptions?: string[];
}

export interface Storage {
  readonly files?: File[];
  readonly directories?: Node[];
  readonly links?: Link[];
  readonly disks?: Disk[];
  readonly raid?: Raid[];
  readonly luks?: Luks[];
  readonly filesystems?: Filesystem[];
}

export interface User {
  readonly name?: string;
  readonly passwordHash?: string;
  readonly sshAuthorizedKeys?: string[];
  readonly groups?: string[];
}

export interface Ignition {
  readonly ignition?: {
    readonly version?: string;
    readonly config?: { readonly merge?: Resource[]; readonly append?: Resource[]; readonly replace?: Resource };
    readonly security?: { readonly tls?: { readonly certificateAuthorities?: Resource[] } };
    readonly proxy?: { readonly httpProxy?: string; readonly httpsProxy?: string; readonly noProxy?: string[] };
  };
  readonly storage?: Storage;
  readonly systemd?: { readonly units?: Unit[] };
  readonly passwd?: { readonly users?: User[]; readonly groups?: User[] };
  readonly kernelArguments?: { readonly shouldExist?: string[]; readonly shouldNotExist?: string[] };
  /** Spec 2 only. */
  readonly networkd?: { readonly units?: Unit[] };
}
