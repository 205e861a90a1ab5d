{{/* A StatefulSet with a name of more than 52 characters cannot label its pods. */}}
{{- define "sluice.fullname" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-sluice") (contains "sluice" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "sluice.selector" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end -}}

{{/* Takes the root and an object's own labels. Nothing overrides the selector's. */}}
{{- define "sluice.labels" -}}
{{- $root := first . -}}
{{- $standard := dict
      "app.kubernetes.io/version" $root.Chart.AppVersion
      "app.kubernetes.io/managed-by" $root.Release.Service -}}
{{- $selector := include "sluice.selector" $root | fromYaml -}}
{{- mergeOverwrite dict (default dict $root.Values.commonLabels) (default dict (last .)) $standard $selector | toYaml -}}
{{- end -}}

{{/* Takes `root` and, optionally, `name`, `namespace`, `labels` and `annotations`. */}}
{{- define "sluice.metadata" -}}
metadata:
  name: {{ .name | default (include "sluice.fullname" .root) | quote }}
  namespace: {{ .namespace | default .root.Release.Namespace | quote }}
  labels: {{- include "sluice.labels" (list .root .labels) | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}

{{- define "sluice.serviceAccount" -}}
{{- $account := .Values.serviceAccount -}}
{{- $account.name | default (ternary (include "sluice.fullname" .) "default" $account.create) -}}
{{- end -}}

{{- define "sluice.tokenSecret" -}}
{{- .Values.auth.existingSecret | default (print (include "sluice.fullname" .) "-tokens") -}}
{{- end -}}

{{- define "sluice.host" -}}
{{ include "sluice.fullname" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{/* Empty unless the store is on PostgreSQL. */}}
{{- define "sluice.sharedStore" -}}
{{- if and (eq .Values.mode "serve") (default dict .Values.config).store }}true{{ end -}}
{{- end -}}

{{- define "sluice.scheme" -}}
{{- if .Values.tls.existingSecret }}https{{ else }}http{{ end -}}
{{- end -}}

{{/* Dashboards choose by job alone, so it tells apart releases of one name in two namespaces. */}}
{{- define "sluice.job" -}}
{{- .Values.serviceMonitor.job | default (print .Release.Namespace "/" (include "sluice.fullname" .)) -}}
{{- end -}}
