apiVersion: v1
kind: Service
{{ include "sluice.metadata" (dict "root" . "annotations" .Values.service.annotations) }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "sluice.selector" . | nindent 4 }}
  ports:
    - name: http
      appProtocol: {{ include "sluice.scheme" . }}
      port: {{ int .Values.service.port }}
      targetPort: http
