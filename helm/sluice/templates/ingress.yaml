{{- $ingress := .Values.ingress -}}
{{- if $ingress.enabled -}}
{{- $host := required "ingress.host is empty: name the host that the Ingress serves." $ingress.host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "sluice.metadata" (dict "root" . "annotations" $ingress.annotations) }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "sluice.fullname" . | quote }}
                port:
                  name: http
{{- end }}
