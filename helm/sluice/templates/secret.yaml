{{- if and .Values.auth.enabled (not .Values.auth.existingSecret) -}}
apiVersion: v1
kind: Secret
{{ include "sluice.metadata" (dict "root" . "name" (include "sluice.tokenSecret" .)) }}
type: Opaque
data: {{- include "sluice.tokens" . | nindent 2 }}
{{- end }}
