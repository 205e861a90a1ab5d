{{- $serves := eq .Values.mode "serve" -}}
{{- $shared := include "sluice.sharedStore" . -}}
{{- if and (gt (int .Values.replicaCount) 1) (not $shared) -}}
  {{- $why := ternary "without config.store, the queue is a SQLite database on one volume, which one pod may use at a time" "a second watcher would count every job again" $serves -}}
  {{- fail (printf "replicaCount must be 0 or 1: %s." $why) -}}
{{- end -}}
{{- if and $shared .Values.persistence.existingClaim -}}
  {{- fail "persistence.existingClaim is set with config.store, under which pods use no volume. Remove one of the two." -}}
{{- end -}}
apiVersion: apps/v1
{{- /* Only a StatefulSet waits for the old pod to end after an eviction as well as in an upgrade. */}}
kind: {{ ternary "StatefulSet" "Deployment" $serves }}
{{ include "sluice.metadata" (dict "root" .) }}
spec:
  replicas: {{ int .Values.replicaCount }}
  {{- if $serves }}
  serviceName: {{ include "sluice.fullname" . | quote }}
  {{- /* OrderedReady would never replace a pod that a bad configuration keeps from being ready. */}}
  podManagementPolicy: Parallel
  {{- else }}
  strategy:
    type: Recreate
  {{- end }}
  selector:
    matchLabels: {{- include "sluice.selector" . | nindent 6 }}
  template: {{- include "sluice.pod" . | nindent 4 }}
