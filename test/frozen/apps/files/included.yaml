apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 90-included
  labels:
    machineconfiguration.openshift.io/role: worker
spec:
  config:
    ignition:
      version: 3.2.0
    storage:
      files:
        - path: /etc/included
          mode: 0644
          contents:
            source: data:,included%0A
