# docs/operate/kubernetes.md says how to use this chart.

# Build it from deploy/Dockerfile, and push it to your registry.
image:
  repository: catamount
  # By default the chart's appVersion. A digest may follow: 1.2.3@sha256:…
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The server's settings, as in docs/reference/settings.md. A change rolls the pods. Secret ones are kept in a Secret.
settings: {}
#  trace-retention: 3d
#  otlp-ports: [4317, 4318]

# Settings from Secrets of your own. The key is the setting's name, unless you give another.
# admin-token and secret-key are generated if they are given nowhere. With Argo CD or `helm template`, give both.
secrets: {}
#  secret-key: {name: catamount}
#  store-url: {name: catamount-db, key: jdbc-uri}
#  kafka-config: {name: catamount-kafka, key: client.properties}

# One server's volume. It outlasts the release.
persistence:
  # Also the default disk-cap, so set it for an existingClaim too.
  size: 20Gi
  # By default, Kubernetes's default class.
  storageClass: ""
  existingClaim: ""

# It needs the settings kafka, store-mode, store-url and s3-url, and the bucket's keys or a role.
cluster:
  enabled: false
  replicas: 3
  # The disruption budget.
  maxUnavailable: 1
  # Each pod's disk, such as {ephemeral: …}. By default an emptyDir, since Kafka and the bucket have all that is on it.
  dataVolume: {}

# Runs no pod and keeps all else, for a restore or for an upgrade that needs the whole cluster stopped.
stopped: false

resources:
  requests:
    cpu: "1"
  limits:
    # At least 512Mi. The heap is nine tenths of it, less 200 MiB.
    memory: 2Gi
# More options for the JVM.
javaOptions: ""

# For clients, OTLP and CAT's router.
service:
  type: ClusterIP
  annotations: {}
  loadBalancerSourceRanges: []

# For the console and the API. It gives public-url its default.
ingress:
  enabled: false
  className: ""
  host: ""
  annotations: {}
  # Whether people reach it by HTTPS. With no tlsSecretName, the certificate is the controller's own.
  tls: true
  tlsSecretName: ""

# TLS in the server itself, from a kubernetes.io/tls Secret whose key is RSA or EC.
tls:
  secretName: ""

serviceAccount:
  create: true
  # By default the release's full name, or "default" if none is created.
  name: ""
  # Such as eks.amazonaws.com/role-arn.
  annotations: {}

podSecurityContext:
  runAsNonRoot: true
  # Set these three to null where the platform picks them, as OpenShift does.
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  # Otherwise each mount opens every file on the volume to the group again.
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

fullnameOverride: ""
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# By default a cluster's pods prefer different nodes.
topologySpreadConstraints: []

# For plug-ins, trust stores and the like.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
