/** Three sources with their Kustomizations, as people write them by hand. */
export const LOOSE_OBJECTS = `
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: { name: fleet, namespace: flux-system }
spec:
  interval: 1m0s
  url: ssh://git@example.com/fleet.git
  ref: { branch: main }
  secretRef: { name: fleet-key }
  ignore: |
    /*
    !/deploy
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: infra, namespace: flux-system }
spec:
  interval: 1h
  path: ./infra
  prune: true
  wait: true
  sourceRef: { kind: GitRepository, name: fleet }
  decryption: { provider: sops, secretRef: { name: sops-age } }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: apps, namespace: flux-system, labels: { team: web } }
spec:
  interval: 10m
  prune: false
  suspend: true
  serviceAccountName: deployer
  dependsOn: [{ name: infra }]
  sourceRef: { kind: GitRepository, name: fleet, namespace: flux-system }
  postBuild:
    substitute: { account: "012345678901", text: "\${a} %{b} {{ .c }}" }
    substituteFrom: [{ kind: ConfigMap, name: vars }]
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: { name: podinfo, namespace: flux-system }
spec: { interval: 5m, url: "oci://registry.example.com/podinfo", provider: aws, ref: { semver: 6.x, semverFilter: ".*-rc.*" } }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: podinfo, namespace: flux-system }
spec:
  interval: 30m
  prune: true
  targetNamespace: default
  dependsOn: [{ name: infra }]
  sourceRef: { kind: OCIRepository, name: podinfo }
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: Bucket
metadata: { name: minio, namespace: flux-system }
spec: { interval: 5m, endpoint: "minio.example.com:9000", insecure: true, bucketName: fleet, secretRef: { name: minio } }
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: data, namespace: flux-system }
spec: { interval: 5m, prune: true, sourceRef: { kind: Bucket, name: minio } }
`;
