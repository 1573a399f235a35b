import { CodeObject } from "../../code/nodes";
import { Values } from "../../values";

export function hardware(template: Values): CodeObject {
  return {
    keyPair: template.string("key_name"),
    capacityReservation: template.one("capacity_reservation_specification", (reservation) => ({
      id: reservation.block("capacity_reservation_target").string("capacity_reservation_id"),
      resourceGroupArn: reservation
        .block("capacity_reservation_target")
        .string("capacity_reservation_resource_group_arn"),
      preference: reservation.string("capacity_reservation_preference"),
    })),
    placement: template.one("placement", (placement) => ({
      groupName: placement.string("group_name"),
      groupId: placement.string("group_id"),
      partitionNumber: placement.nonZero("partition_number"),
      zone: placement.string("availability_zone"),
      tenancy: placement.string("tenancy"),
      affinity: placement.string("affinity"),
      hostId: placement.string("host_id"),
      hostResourceGroupArn: placement.string("host_resource_group_arn"),
    })),
    cpuOptions: template.one("cpu_options", (cpu) => ({
      coreCount: cpu.nonZero("core_count"),
      threadsPerCore: cpu.nonZero("threads_per_core"),
      amdSevSnp: isOn(cpu.string("amd_sev_snp")),
    })),
    cpuCredits: template.string("instance_type") && template.block("credit_specification").string("cpu_credits"),
    privateDnsName: template.one("private_dns_name_options", (dns) => ({
      hostnameType: dns.string("hostname_type"),
      aRecord: dns.boolean("enable_resource_name_dns_a_record"),
      aaaaRecord: dns.boolean("enable_resource_name_dns_aaaa_record"),
    })),
    detailedMonitoring: template.block("monitoring").boolean("enabled"),
    ebsOptimized: template.boolean("ebs_optimized"),
    nitroEnclaves: template.block("enclave_options").boolean("enabled"),
    autoRecovery: isOn(template.block("maintenance_options").string("auto_recovery")),
    disableApiStop: template.boolean("disable_api_stop"),
    disableApiTermination: template.boolean("disable_api_termination"),
    licenseConfigurationArns: template
      .blocks("license_specification")
      .map((license) => license.string("license_configuration_arn")),
  };
}

export function networkInterface(nic: Values): CodeObject {
  const express = nic.block("ena_srd_specification");
  const seconds = (key: string): string | undefined => {
    const count = nic.block("connection_tracking_specification").nonZero(key);
    return count === undefined ? undefined : `${count}s`;
  };
  return {
    deviceIndex: nic.number("device_index"),
    networkCardIndex: nic.nonZero("network_card_index"),
    interfaceType: nic.string("interface_type"),
    description: nic.string("description"),
    securityGroupIds: nic.strings("security_groups"),
    deleteOnTermination: nic.boolean("delete_on_termination"),
    associatePublicIpAddress: nic.boolean("associate_public_ip_address"),
    associateCarrierIpAddress: nic.boolean("associate_carrier_ip_address"),
    ipv4AddressCount: nic.nonZero("ipv4_address_count"),
    ipv4PrefixCount: nic.nonZero("ipv4_prefix_count"),
    ipv6AddressCount: nic.nonZero("ipv6_address_count"),
    ipv6PrefixCount: nic.nonZero("ipv6_prefix_count"),
    primaryIpv6: nic.boolean("primary_ipv6"),
    enaExpress: express.boolean("ena_srd_enabled"),
    enaExpressUdp: express.block("ena_srd_udp_specification").boolean("ena_srd_udp_enabled"),
    tcpEstablishedTimeout: seconds("tcp_established_timeout"),
    udpStreamTimeout: seconds("udp_stream_timeout"),
    udpTimeout: seconds("udp_timeout"),
  };
}

function isOn(setting: string | undefined): boolean | undefined {
  return setting === undefined ? undefined : setting !== "disabled";
}
