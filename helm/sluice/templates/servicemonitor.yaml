{{- $monitor := .Values.serviceMonitor -}}
{{- if $monitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "sluice.metadata" (dict "root" . "labels" $monitor.labels) }}
spec:
  selector:
    matchLabels: {{- include "sluice.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      scheme: {{ include "sluice.scheme" . }}
      interval: {{ quote $monitor.interval }}
      scrapeTimeout: {{ quote $monitor.scrapeTimeout }}
      {{- if .Values.auth.enabled }}
      authorization:
        credentials:
          name: {{ include "sluice.tokenSecret" . | quote }}
          key: scrape-token
      {{- end }}
      {{- with .Values.tls.existingSecret }}
      {{- $trust := dict "serverName" (include "sluice.host" $) "ca" (dict "secret" (dict "name" . "key" "ca.crt")) }}
      {{- range $key, $value := $monitor.tlsConfig }}
        {{- $_ := set $trust $key $value }}
      {{- end }}
      tlsConfig: {{- toYaml $trust | nindent 8 }}
      {{- end }}
      relabelings:
        - action: replace
          targetLabel: job
          replacement: {{ include "sluice.job" . | quote }}
        {{- with $monitor.relabelings }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with $monitor.metricRelabelings }}
      metricRelabelings: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
