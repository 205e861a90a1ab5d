apiVersion: v1
kind: ConfigMap
{{ include "sluice.metadata" (dict "root" .) }}
data: {{- dict "sluice.yaml" (print (include "sluice.configuration" .) "\n") | toYaml | nindent 2 }}
