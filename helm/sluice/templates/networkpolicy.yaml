{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "sluice.metadata" (dict "root" .) }}
spec:
  podSelector:
    matchLabels: {{- include "sluice.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  {{- $from := default list .Values.networkPolicy.from }}
  {{- if include "sluice.sharedStore" . }}
  {{- /* Standbys pass requests on to the leader. */}}
  {{- $from = append $from (dict "podSelector" (dict "matchLabels" (include "sluice.selector" . | fromYaml))) }}
  {{- end }}
  {{- /* A rule with an empty `from` would admit everyone. Without a rule, nobody is admitted. */}}
  {{- with $from }}
  ingress:
    - from: {{- toYaml . | nindent 8 }}
      ports:
        - {protocol: TCP, port: http}
  {{- end }}
{{- end }}
