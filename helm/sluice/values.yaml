# docs/kubernetes.md explains these. A key that is not in values.schema.json is refused.

# `serve` runs the queue. `watch` exports the queues of real BigQuery projects.
mode: serve

image:
  # No image is published: build one with Jib and name it here.
  repository: sluice
  # The chart's appVersion when empty. A digest (sha256:...) beats the tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than 1 needs config.store, and brings a disruption budget. 0 stops it.
replicaCount: 1

# Sluice's configuration file, without `listen`, `data`, `tls` and `watch`, which the chart sets.
# Text stays text, ${...} included. To read a variable of `extraEnv`, write {env: NAME}.
config: {}
#  store: {url: "jdbc:postgresql://db/sluice", user: sluice, password: {env: STORE_PASSWORD}}
#  reservations:
#    - {id: "admin:US.shared", target_job_concurrency: 4, assignees: [organizations/1]}
#  queue_timeouts:
#    - {resource: organizations/1, interactive_ms: 600000}

# The options of `sluice watch`, for `mode: watch`.
watch:
  projects: []
  # Also finds projects by itself. It does so anyway while `projects` is empty.
  discover: false
  adminProjects: []
  locations: []
  # Reads the queue timeouts with an hourly query, which is billed to this project.
  billingProject: ""
  # Sluice's defaults apply to these while they are empty or 0.
  interval: ""
  maxRps: 0
  endpoint: ""
  tokenFile: ""

auth:
  # Without it, whoever can reach the pod controls the service.
  enabled: true
  # A Secret with the keys admin-token and scrape-token. When empty, the chart generates one and
  # keeps it through upgrades. Name one if a tool renders the chart offline, as Argo CD does.
  existingSecret: ""

tls:
  # A Secret with tls.crt and tls.key. When set, the port speaks HTTPS only.
  existingSecret: ""

# The volume of `mode: serve`. Uninstalling keeps it. With config.store there is none: each pod has
# a scratch folder of at most `size` for query results.
persistence:
  # Without it, the queue and its history go with the pod.
  enabled: true
  existingClaim: ""
  size: 30Gi
  # The cluster's default when empty.
  storageClass: ""
  accessMode: ReadWriteOnce

# Laid over the mode's defaults. Sluice sizes its heap, DuckDB and threads from the limits.
#   serve: {limits: {cpu: 2, memory: 2Gi}, requests: {cpu: 250m}}
#   watch: {limits: {cpu: 1, memory: 512Mi}, requests: {cpu: 100m}}
resources: {}
# Further options of the JVM, which beat the chart's.
javaOptions: []
# error, warning, info or debug.
logLevel: info

service:
  type: ClusterIP
  port: 9470
  annotations: {}

serviceAccount:
  create: true
  # When empty: the release's full name or, if none is created, `default`.
  name: ""
  # For Workload Identity: {iam.gke.io/gcp-service-account: NAME@PROJECT.iam.gserviceaccount.com}
  annotations: {}

serviceMonitor:
  enabled: false
  # What your Prometheus selects monitors by, such as {release: kube-prometheus-stack}.
  labels: {}
  # The `job` label, to which the rules are scoped. NAMESPACE/FULLNAME when empty.
  job: ""
  # Peaks cover 60 s, so a longer interval misses bursts.
  interval: 30s
  scrapeTimeout: 10s
  # With `tls`, laid over: trust ca.crt of that Secret, and expect FULLNAME.NAMESPACE.svc.
  tlsConfig: {}
  relabelings: []
  metricRelabelings: []

prometheusRule:
  enabled: false
  # What your Prometheus selects rules by, such as {release: kube-prometheus-stack}.
  labels: {}
  # The address of your copy of docs/runbook.md.
  runbookUrl: ""
  # Added to every alert.
  alertLabels: {}
  alerts: {}
  #  SluiceProjectsFolded: {enabled: false}
  #  SluiceInteractiveWaitHigh: {threshold: 120, for: 2m, severity: critical, labels: {team: data}}

# ConfigMaps for Grafana's sidecar. One release's dashboards show every release.
dashboards:
  enabled: false
  # Where the sidecar looks. The release's namespace when empty.
  namespace: ""
  labels: {grafana_dashboard: "1"}
  annotations: {}

networkPolicy:
  enabled: false
  # Who may connect. Add the namespaces of your callers, Prometheus and ingress controller.
  from:
    - podSelector: {}

ingress:
  enabled: false
  host: ""
  className: ""
  # The Secret with the host's certificate. Tokens cross the Ingress, so give it one.
  tlsSecret: ""
  annotations: {}

# These two meet the restricted pod security standard.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# /healthz answers while the queue is still being recovered, and /readyz once it is.
probes:
  startup: {periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150}
  liveness: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
  readiness: {periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 3}

fullnameOverride: ""
commonLabels: {}
podLabels: {}
podAnnotations: {}
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
nodeSelector: {}
tolerations: []
# When empty, several replicas prefer different nodes.
affinity: {}
priorityClassName: ""
