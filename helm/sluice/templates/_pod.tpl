{{- define "sluice.pod" -}}
{{- $checksums := dict "checksum/config" (include "sluice.configuration" . | sha256sum) -}}
{{- if and .Values.auth.enabled (not .Values.auth.existingSecret) -}}
  {{- $_ := set $checksums "checksum/tokens" (include "sluice.tokens" . | sha256sum) -}}
{{- end -}}
metadata:
  labels: {{- include "sluice.labels" (list . .Values.podLabels) | nindent 4 }}
  annotations: {{- merge $checksums (default dict .Values.podAnnotations) | toYaml | nindent 4 }}
spec:
  serviceAccountName: {{ include "sluice.serviceAccount" . | quote }}
  automountServiceAccountToken: false
  enableServiceLinks: false
  {{- range $field, $value := dict
        "securityContext" .Values.podSecurityContext
        "imagePullSecrets" .Values.image.pullSecrets
        "nodeSelector" .Values.nodeSelector
        "tolerations" .Values.tolerations
        "affinity" (.Values.affinity | default (include "sluice.apart" . | fromYaml))
        "priorityClassName" .Values.priorityClassName }}
  {{- with $value }}
  {{- dict $field . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  containers:
    - {{ include "sluice.container" . | indent 6 | trim }}
  volumes:
    - name: config
      projected:
        sources:
          - configMap:
              name: {{ include "sluice.fullname" . | quote }}
          {{- with .Values.tls.existingSecret }}
          - secret:
              name: {{ quote . }}
          {{- end }}
    {{- /* SQLite and DuckDB unpack their native libraries here. */}}
    - name: tmp
      emptyDir: {}
    {{- if eq .Values.mode "serve" }}
    - name: data
      {{- if include "sluice.sharedStore" . }}
      emptyDir:
        sizeLimit: {{ quote .Values.persistence.size }}
      {{- else if .Values.persistence.enabled }}
      persistentVolumeClaim:
        claimName: {{ .Values.persistence.existingClaim | default (include "sluice.fullname" .) | quote }}
      {{- else }}
      emptyDir: {}
      {{- end }}
    {{- end }}
    {{- with .Values.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end -}}

{{- define "sluice.apart" -}}
{{- if include "sluice.sharedStore" . -}}
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      podAffinityTerm:
        topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {{- include "sluice.selector" . | nindent 12 }}
{{- end -}}
{{- end -}}

{{- define "sluice.container" -}}
{{- /* Under `serve`, DuckDB gets a quarter of the memory too, and may hold twice that under load. */ -}}
{{- $size := get (dict
      "serve" (dict "heapPercent" 25 "memory" "2Gi" "cores" "2" "request" "250m")
      "watch" (dict "heapPercent" 50 "memory" "512Mi" "cores" "1" "request" "100m")
    ) .Values.mode -}}
{{- $resources := dict "limits" (dict "cpu" $size.cores "memory" $size.memory) "requests" (dict "cpu" $size.request) -}}
{{- $image := .Values.image -}}
name: sluice
{{- if $image.digest }}
image: {{ print $image.repository "@" $image.digest | quote }}
{{- else }}
image: {{ print $image.repository ":" ($image.tag | default .Chart.AppVersion) | quote }}
{{- end }}
imagePullPolicy: {{ $image.pullPolicy }}
args: {{- include "sluice.arguments" . | nindent 2 }}
env:
  - name: JDK_JAVA_OPTIONS
    value: {{ prepend (default list .Values.javaOptions) (print "-XX:MaxRAMPercentage=" $size.heapPercent) | join " " | quote }}
  {{- if include "sluice.sharedStore" . }}
  - name: POD_IP
    valueFrom:
      fieldRef: {fieldPath: status.podIP}
  {{- end }}
  {{- if .Values.auth.enabled }}
  {{- range list "admin" "scrape" }}
  - name: SLUICE_{{ upper . }}_TOKEN
    valueFrom:
      secretKeyRef:
        name: {{ include "sluice.tokenSecret" $ | quote }}
        key: {{ . }}-token
  {{- end }}
  {{- end }}
  {{- with .Values.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with .Values.extraEnvFrom }}
envFrom: {{- toYaml . | nindent 2 }}
{{- end }}
ports:
  - name: http
    containerPort: 9470
{{- range $probe, $path := dict "startup" "/healthz" "liveness" "/healthz" "readiness" "/readyz" }}
{{ $probe }}Probe:
  httpGet:
    path: {{ $path }}
    port: http
    scheme: {{ include "sluice.scheme" $ | upper }}
  {{- toYaml (get $.Values.probes $probe) | nindent 2 }}
{{- end }}
resources: {{- mergeOverwrite $resources (default dict .Values.resources) | toYaml | nindent 2 }}
{{- with .Values.securityContext }}
securityContext: {{- toYaml . | nindent 2 }}
{{- end }}
{{- if include "sluice.sharedStore" . }}
{{- /* The Service goes on sending requests for a moment after a pod is told to go. */}}
lifecycle:
  preStop:
    exec:
      command: [sleep, "5"]
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
volumeMounts:
  - {name: config, mountPath: /etc/sluice, readOnly: true}
  - {name: tmp, mountPath: /tmp}
  {{- if eq .Values.mode "serve" }}
  - {name: data, mountPath: /data}
  {{- end }}
  {{- with .Values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end -}}
