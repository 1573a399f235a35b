/** The operating system of an image, which decides the form of its user data and the names of its disks. */
export enum EksAmiFamily {
  /** Amazon Linux 2023. */
  AL2023 = "AL2023",
  /** Amazon Linux 2. EKS has stopped publishing it. */
  AL2 = "AL2",
  /** Bottlerocket. */
  BOTTLEROCKET = "BOTTLEROCKET",
  /** Windows Server. */
  WINDOWS = "WINDOWS",
}

/** Values for `eks.amiType`. The set is open: any other string is passed on too. */
export class EksAmiType {
  /** Amazon Linux 2023 on x86. */
  public static readonly AL2023_X86_64_STANDARD: string = "AL2023_x86_64_STANDARD";
  /** Amazon Linux 2023 on x86, with NVIDIA drivers. */
  public static readonly AL2023_X86_64_NVIDIA: string = "AL2023_x86_64_NVIDIA";
  /** Amazon Linux 2023 on x86, with Neuron drivers. */
  public static readonly AL2023_X86_64_NEURON: string = "AL2023_x86_64_NEURON";
  /** Amazon Linux 2023 on Arm. */
  public static readonly AL2023_ARM_64_STANDARD: string = "AL2023_ARM_64_STANDARD";
  /** Amazon Linux 2023 on Arm, with NVIDIA drivers. */
  public static readonly AL2023_ARM_64_NVIDIA: string = "AL2023_ARM_64_NVIDIA";
  /** Bottlerocket on x86. */
  public static readonly BOTTLEROCKET_X86_64: string = "BOTTLEROCKET_x86_64";
  /** Bottlerocket on x86, with FIPS cryptography. */
  public static readonly BOTTLEROCKET_X86_64_FIPS: string = "BOTTLEROCKET_x86_64_FIPS";
  /** Bottlerocket on x86, with NVIDIA drivers. */
  public static readonly BOTTLEROCKET_X86_64_NVIDIA: string = "BOTTLEROCKET_x86_64_NVIDIA";
  /** Bottlerocket on Arm. */
  public static readonly BOTTLEROCKET_ARM_64: string = "BOTTLEROCKET_ARM_64";
  /** Bottlerocket on Arm, with FIPS cryptography. */
  public static readonly BOTTLEROCKET_ARM_64_FIPS: string = "BOTTLEROCKET_ARM_64_FIPS";
  /** Bottlerocket on Arm, with NVIDIA drivers. */
  public static readonly BOTTLEROCKET_ARM_64_NVIDIA: string = "BOTTLEROCKET_ARM_64_NVIDIA";
  /** Windows Server 2019 Core. */
  public static readonly WINDOWS_CORE_2019_X86_64: string = "WINDOWS_CORE_2019_x86_64";
  /** Windows Server 2019 with the desktop. */
  public static readonly WINDOWS_FULL_2019_X86_64: string = "WINDOWS_FULL_2019_x86_64";
  /** Windows Server 2022 Core. */
  public static readonly WINDOWS_CORE_2022_X86_64: string = "WINDOWS_CORE_2022_x86_64";
  /** Windows Server 2022 with the desktop. */
  public static readonly WINDOWS_FULL_2022_X86_64: string = "WINDOWS_FULL_2022_x86_64";
  /** Says that your own `launchTemplate` names an AMI, so that no AMI type or version is sent to EKS. */
  public static readonly CUSTOM: string = "CUSTOM";

  private constructor() {}
}
