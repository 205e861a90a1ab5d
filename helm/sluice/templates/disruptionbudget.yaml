{{- /* For a single pod it could only block the draining of its node, or do nothing. */ -}}
{{- if gt (int .Values.replicaCount) 1 -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "sluice.metadata" (dict "root" .) }}
spec:
  maxUnavailable: 1
  {{- /* While PostgreSQL is down no pod is ready, and that must not stop nodes from draining. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "sluice.selector" . | nindent 6 }}
{{- end }}
