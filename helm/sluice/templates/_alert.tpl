{{/* Changes `alert` in place, as its `override` and the `settings` of all alerts say. */}}
{{- define "sluice.tuneAlert" -}}
{{- $alert := .alert -}}
{{- if hasKey .override "threshold" -}}
  {{- $mark := `[0-9.]+ # threshold` -}}
  {{- if not (regexMatch $mark $alert.expr) -}}
    {{- fail (printf "prometheusRule.alerts.%s.threshold: this alert has no threshold." $alert.alert) -}}
  {{- end -}}
  {{- $number := float64 .override.threshold | toJson -}}
  {{- $_ := set $alert "expr" (regexReplaceAllLiteral $mark $alert.expr (print $number " # threshold")) -}}
{{- end -}}
{{- with .override.for -}}
  {{- $_ := set $alert "for" . -}}
{{- end -}}
{{- $_ := mergeOverwrite $alert.labels (default dict .settings.alertLabels) (default dict .override.labels) (pick .override "severity") -}}
{{- with .settings.runbookUrl -}}
  {{- $_ := set $alert.annotations "runbook_url" (replace "docs/runbook.md" . $alert.annotations.runbook_url) -}}
{{- end -}}
{{- end -}}
