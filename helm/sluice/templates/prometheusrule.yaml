{{- $settings := .Values.prometheusRule -}}
{{- if $settings.enabled -}}
{{- $scope := printf `${1}{namespace=%q, job=%q}` .Release.Namespace (include "sluice.job" .) -}}
{{- $overrides := default dict $settings.alerts -}}
{{- $alerts := list -}}
{{- $groups := list -}}
{{- range include "sluice.files" (list . "alerts/*.yml") | fromJsonArray -}}
  {{- range $group := ($.Files.Get . | fromYaml).groups -}}
    {{- $rules := list -}}
    {{- range $rule := $group.rules -}}
      {{- $_ := set $rule "expr" (regexReplaceAll `\b(up|sluice[_:][\w:]+)\b` $rule.expr $scope | replace "}{" ", ") -}}
      {{- $override := get $overrides (default "" $rule.alert) | default dict -}}
      {{- if $rule.alert -}}
        {{- $alerts = append $alerts $rule.alert -}}
        {{- include "sluice.tuneAlert" (dict "alert" $rule "override" $override "settings" $settings) -}}
      {{- end -}}
      {{- if dig "enabled" true $override -}}
        {{- $rules = append $rules $rule -}}
      {{- end -}}
    {{- end -}}
    {{- if $rules -}}
      {{- $groups = append $groups (set $group "rules" $rules) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- range $name, $_ := $overrides -}}
  {{- if not (has $name $alerts) -}}
    {{- fail (printf "prometheusRule.alerts.%s: there is no such alert. There are %s." $name (sortAlpha $alerts | join ", ")) -}}
  {{- end -}}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "sluice.metadata" (dict "root" . "labels" $settings.labels) }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
