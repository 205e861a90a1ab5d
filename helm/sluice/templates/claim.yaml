{{- $volume := .Values.persistence -}}
{{- /* A claim of its own can grow in an upgrade, which a StatefulSet's claim template cannot. */ -}}
{{- if and (eq .Values.mode "serve") $volume.enabled (not $volume.existingClaim) (not (include "sluice.sharedStore" .)) -}}
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "sluice.metadata" (dict "root" . "annotations" (dict "helm.sh/resource-policy" "keep")) }}
spec:
  accessModes: [{{ $volume.accessMode }}]
  {{- with $volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote $volume.size }}
{{- end }}
