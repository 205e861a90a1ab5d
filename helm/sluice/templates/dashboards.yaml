{{- $settings := .Values.dashboards -}}
{{- if $settings.enabled -}}
{{- range include "sluice.files" (list . "dashboards/*.json") | fromJsonArray }}
{{- $name := print (include "sluice.fullname" $) "-dashboard-" (base . | trimPrefix "sluice-" | trimSuffix ".json") }}
---
apiVersion: v1
kind: ConfigMap
{{ include "sluice.metadata" (merge (dict "root" $ "name" $name) (pick $settings "namespace" "labels" "annotations")) }}
data: {{- ($.Files.Glob .).AsConfig | nindent 2 }}
{{- end }}
{{- end }}
