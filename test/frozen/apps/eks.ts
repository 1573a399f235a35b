import { AwsProvider } from "@cdktf/provider-aws/lib/provider";
import { App, TerraformResource, TerraformStack, TerraformVariable } from "cdktf";
import {
  Cluster,
  EksAmiFamily,
  EksAmiType,
  KubeletSettings,
  ManagedNodePool,
  ManagedNodePoolProps,
  TaintEffect,
} from "cdktf-managed-k8s";
import { outputGetters } from "./shared/getters";

type Props = Partial<ManagedNodePoolProps>;

const ACCOUNT = "eu-west-1:123456789012";
const EKS_OPTIONS = { name: "prod", subnetIds: ["subnet-0a1b2c3d"], version: "1.34" };
const EKS_DETAILS = {
  endpoint: "https://prod.eks.example.com",
  certificateAuthorityData: "Q0EK",
  serviceCidr: "172.20.0.0/16",
  securityGroupId: "sg-0c1c1c1c",
};
const taints = [{ key: "dedicated", value: "web", effect: TaintEffect.NO_SCHEDULE }];

const PORTABLE_KUBELET: KubeletSettings = {
  maxPods: 58,
  cpuManagerPolicy: "static",
  cpuCFSQuota: false,
  topologyManagerPolicy: "best-effort",
  imageGCHighThresholdPercent: 70,
  imageGCLowThresholdPercent: 50,
  containerLogMaxSize: "100Mi",
  containerLogMaxFiles: 3,
  podPidsLimit: 4096,
  allowedUnsafeSysctls: ["kernel.msg*", "net.core.somaxconn"],
};

const WHOLE_KUBELET: KubeletSettings = {
  ...PORTABLE_KUBELET,
  kubeReserved: { cpu: "1", memory: "1Gi" },
  systemReserved: { memory: "500Mi" },
  evictionHard: { "memory.available": "500Mi" },
  evictionSoft: { "nodefs.available": "15%" },
  evictionSoftGracePeriod: { "nodefs.available": "90s" },
  evictionMaxPodGracePeriod: 60,
  topologyManagerScope: "pod",
};

const FULL_EKS: Record<string, Props> = {
  tuned: {
    cluster: Cluster.eks({ ...EKS_OPTIONS, ...EKS_DETAILS, region: "eu-west-1" }),
    name: "tuned",
    version: "1.34",
    autoscaling: { min: 0, max: 10, initial: 2 },
    labels: { team: "web" },
    taints,
    tags: { owner: "platform" },
    disk: { sizeGiB: 200 },
    kubelet: { ...WHOLE_KUBELET, cpuCFSQuotaPeriod: "50ms" },
    sysctls: { "net.core.somaxconn": "8192" },
    timeouts: { create: "30m", update: "2h", delete: "45m" },
    eks: {
      subnetIds: ["subnet-0e4f5a6b"],
      amiType: "AL2023_x86_64_STANDARD",
      releaseVersion: "1.34.1-20251120",
      updateConfig: { maxUnavailable: 2 },
      forceUpdateVersion: true,
      scaleFromZeroTags: true,
      nodeRepair: {
        enabled: true,
        maxParallel: 2,
        maxUnhealthy: 5,
        overrides: [{ condition: "KernelReady", reason: "ForkFailedOutOfPIDs", minWait: "1h", action: "Reboot" }],
      },
      nodeRole: {
        cniPolicy: true,
        managedPolicies: { ssm: "AmazonSSMManagedInstanceCore" },
        permissionsBoundary: "arn:aws:iam::123456789012:policy/boundary",
      },
      userData: ["#!/bin/bash\necho hello\n"],
      volume: {
        deviceName: "/dev/xvda",
        volumeType: "gp3",
        iops: 4000,
        throughputMiBps: 250,
        encrypted: true,
        kmsKeyId: `arn:aws:kms:${ACCOUNT}:key/1234`,
        deleteOnTermination: true,
      },
      blockDevices: [
        { deviceName: "/dev/xvdc", sizeGiB: 50, snapshotId: "snap-0a1b2c3d", initializationRateMiBps: 200 },
        { deviceName: "/dev/xvdd", virtualName: "ephemeral0" },
        { deviceName: "/dev/xvde", noDevice: true },
      ],
      metadataOptions: { requireImdsv2: true, hopLimit: 2, ipv6: true },
      tagInstances: true,
      instanceTags: { backup: "no" },
      securityGroupIds: ["sg-0a1b2c3d"],
      attachClusterSecurityGroup: true,
      keyPair: "ops",
      capacityReservation: { resourceGroupArn: `arn:aws:resource-groups:${ACCOUNT}:group/odcr`, preference: "open" },
      placement: {
        groupName: "close",
        partitionNumber: 1,
        zone: "eu-west-1a",
        tenancy: "host",
        affinity: "host",
        hostId: "h-0a1b",
      },
      cpuOptions: { coreCount: 1, threadsPerCore: 1, amdSevSnp: false },
      privateDnsName: { hostnameType: "resource-name", aRecord: true, aaaaRecord: false },
      detailedMonitoring: true,
      ebsOptimized: true,
      nitroEnclaves: true,
      autoRecovery: false,
      disableApiStop: true,
      disableApiTermination: true,
      licenseConfigurationArns: [`arn:aws:license-manager:${ACCOUNT}:license-configuration:lic-1`],
    },
  },
  block: {
    cluster: Cluster.eks({ ...EKS_OPTIONS, ...EKS_DETAILS, ipFamily: "ipv6", serviceCidr: "fd00:1::/108" }),
    instanceTypes: ["p5.48xlarge"],
    nodeCount: 2,
    eks: {
      capacityBlock: true,
      capacityReservation: { id: "cr-0a1b2c3d" },
      customAmiId: "ami-0a1b2c3d",
      amiFamily: EksAmiFamily.BOTTLEROCKET,
      updateConfig: { maxUnavailablePercentage: 50 },
      nodeRepair: { maxParallelPercentage: 10, maxUnhealthyPercentage: 20 },
      placement: { groupId: "pg-0a1b", hostResourceGroupArn: `arn:aws:resource-groups:${ACCOUNT}:group/hosts` },
      networkInterfaces: [
        {
          deviceIndex: 0,
          networkCardIndex: 0,
          interfaceType: "efa",
          description: "fabric",
          securityGroupIds: ["sg-0a1b2c3d"],
          deleteOnTermination: true,
          associatePublicIpAddress: false,
          associateCarrierIpAddress: false,
          ipv4AddressCount: 1,
          ipv4PrefixCount: 1,
          ipv6AddressCount: 1,
          ipv6PrefixCount: 1,
          primaryIpv6: true,
          enaExpress: true,
          enaExpressUdp: true,
          tcpEstablishedTimeout: "1h",
          udpStreamTimeout: "2m",
          udpTimeout: "45s",
        },
      ],
    },
  },
  burstable: {
    instanceTypes: ["t3.large"],
    eks: {
      cpuCredits: "standard",
      customAmiId: "ami-0a1b2c3d",
      amiFamily: EksAmiFamily.AL2023,
      rawUserData: "#!/bin/sh\n",
    },
  },
  bare: {
    name: "bare",
    spot: true,
    instanceTypes: ["m7i.large", "m6i.large"],
    disk: { sizeGiB: 40 },
    eks: {
      exactName: true,
      createLaunchTemplate: false,
      nodeRoleArn: "arn:aws:iam::123456789012:role/nodes",
      remoteAccess: { keyPair: "ops", sourceSecurityGroupIds: ["sg-0a1b2c3d"] },
    },
  },
  byId: { eks: { launchTemplate: { id: "lt-0a1b2c3d", version: "3" } } },
  byName: { eks: { launchTemplate: { name: "nodes", version: "3" } } },
};

const app = new App();
const cluster = Cluster.eks(EKS_OPTIONS);

function stackOf(id: string): TerraformStack {
  const stack = new TerraformStack(app, id);
  new AwsProvider(stack, "aws", { region: "eu-west-1" });
  return stack;
}

const full = stackOf("full");
for (const [id, props] of Object.entries(FULL_EKS))
  new ManagedNodePool(full, id, { cluster, instanceTypes: ["m7i.large"], ...props });

const defaults = stackOf("defaults");
const least = new ManagedNodePool(defaults, "A pool whose id is far too long to be its name", { cluster });
const after = new TerraformResource(defaults, "after", { terraformResourceType: "terraform_data", dependsOn: [least] });
const nodeRoleArn = least.eks.nodeRoleArn;
for (const type of ["m7g.large", "g5.xlarge", "g5g.xlarge", "inf2.xlarge"]) {
  new ManagedNodePool(defaults, type, { cluster, instanceTypes: [type], eks: { nodeRoleArn } });
}
new ManagedNodePool(defaults, "later", {
  cluster,
  dependsOn: [after],
  lifecycle: { ignoreChanges: ["labels"] },
  eks: { nodeRoleArn, amiType: EksAmiType.BOTTLEROCKET_X86_64_FIPS },
});

// One changed byte of user data rolls every node.
const userData = stackOf("user-data");
const greeting = new TerraformVariable(userData, "greeting", { type: "string" }).stringValue;
const OWN: Record<string, string[]> = {
  [EksAmiFamily.AL2023]: ["#!/bin/bash\necho ${HOME}\n", "#cloud-config\npackages: [jq]\n"],
  [EksAmiFamily.AL2]: [`#!/bin/bash\necho ${greeting}\n`],
  [EksAmiFamily.BOTTLEROCKET]: [`[settings]\nmotd = "${greeting}"\n`],
  [EksAmiFamily.WINDOWS]: ["Write-Output hello"],
};
for (const amiFamily of Object.values(EksAmiFamily)) {
  for (const customAmiId of [undefined, "ami-0a1b2c3d"]) {
    const isWindows = amiFamily === EksAmiFamily.WINDOWS;
    new ManagedNodePool(userData, `${amiFamily}-${customAmiId ? "custom" : "managed"}`, {
      cluster: Cluster.eks({ ...EKS_OPTIONS, version: "1.32" }),
      instanceTypes: ["m7i.large"],
      labels: { team: "web" },
      taints,
      kubelet:
        (isWindows || amiFamily === EksAmiFamily.AL2) && !customAmiId
          ? undefined
          : isWindows
            ? { maxPods: 30 }
            : WHOLE_KUBELET,
      sysctls: isWindows ? undefined : { "net.core.somaxconn": "8192" },
      eks: { amiFamily, customAmiId, userData: OWN[amiFamily], nodeRoleArn: "arn:aws:iam::123456789012:role/nodes" },
    });
  }
}

new ManagedNodePool(stackOf("adopted"), "old", {
  cluster,
  adopt: true,
  name: "old",
  instanceTypes: ["m5.large"],
  eks: { exactName: true, createLaunchTemplate: false, nodeRoleArn: "arn:aws:iam::123456789012:role/nodes" },
});

outputGetters(defaults, { least });
const own = { nodeRoleArn: "arn:aws:iam::123456789012:role/nodes", createLaunchTemplate: false };
for (const id of ["x".repeat(36), "x".repeat(37), "é", "_a b"])
  new ManagedNodePool(defaults, id, { cluster, eks: own });
const policy = new TerraformVariable(defaults, "policy", { type: "string" }).stringValue;
const managedPolicies = {
  aws: "arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy",
  own: "arn:aws:iam::123456789012:policy/team/logs",
  token: policy,
};
new ManagedNodePool(defaults, "x".repeat(63), {
  cluster,
  name: "y".repeat(63),
  eks: { exactName: true, nodeRole: { managedPolicies } },
});

const { nodeRoleArn: roleArn } = own;
new ManagedNodePool(userData, "modules", {
  cluster,
  sysctls: { "net.netfilter.nf_conntrack_max": "524288", "net.bridge.bridge-nf-call-iptables": "1" },
  eks: { nodeRoleArn: roleArn },
});
new ManagedNodePool(userData, "quoted", {
  cluster: Cluster.eks({ ...EKS_OPTIONS, ...EKS_DETAILS, name: "no", certificateAuthorityData: "0777" }),
  labels: { gpu: "off" },
  kubelet: { kubeReserved: { cpu: "1", pid: "0100" } },
  eks: { nodeRoleArn: roleArn, customAmiId: "ami-0a1b2c3d", amiFamily: EksAmiFamily.AL2023 },
});
new ManagedNodePool(userData, "ipv6", {
  cluster: Cluster.eks({
    ...EKS_OPTIONS,
    ...EKS_DETAILS,
    version: "1.32",
    ipFamily: "ipv6",
    serviceCidr: "fd00:1::/108",
  }),
  eks: { nodeRoleArn: roleArn, customAmiId: "ami-0a1b2c3d", amiFamily: EksAmiFamily.AL2 },
});
new ManagedNodePool(userData, "persisted", {
  cluster,
  eks: {
    nodeRoleArn: roleArn,
    amiFamily: EksAmiFamily.WINDOWS,
    userData: ["<powershell>\ndate\n</powershell>\n<persist>true</persist>"],
  },
});

app.synth();
