{{/* What Sluice itself is given: its configuration file, its arguments and its tokens. */}}

{{- define "sluice.configuration" -}}
{{- $config := deepCopy (default dict .Values.config) -}}
{{- if .Values.auth.enabled -}}
  {{- $organization := print "organizations/" (dig "hierarchy" "organization" "1" $config | toJson | trimAll "\"") -}}
  {{- $auth := default dict $config.auth -}}
  {{- $_ := set $auth "tokens" (concat (list
        (dict "principal" "chart-admin" "token" (dict "env" "SLUICE_ADMIN_TOKEN"))
        (dict "principal" "chart-scrape" "token" (dict "env" "SLUICE_SCRAPE_TOKEN"))
      ) (default list $auth.tokens)) -}}
  {{- $_ = set $auth "bindings" (concat (list
        (dict "principal" "chart-admin" "role" "roles/bigquery.admin" "resource" $organization)
        (dict "principal" "chart-admin" "role" "roles/monitoring.viewer" "resource" $organization)
        (dict "principal" "chart-scrape" "role" "roles/monitoring.viewer" "resource" $organization)
      ) (default list $auth.bindings)) -}}
  {{- $_ = set $config "auth" $auth -}}
{{- else if $config.auth -}}
  {{- fail "config.auth is set while auth.enabled is false. Remove one of the two." -}}
{{- end -}}
{{- if .Values.tls.existingSecret -}}
  {{- $_ := set $config "tls" (dict "certificate" "tls.crt" "key" "tls.key") -}}
{{- end -}}
{{- /* Only {env: NAME} becomes a variable. No text can look like it in JSON, which escapes quotes. */ -}}
{{- $escaped := toJson $config | replace "${" "$${" -}}
{{- regexReplaceAll `\{"env":"(\w+)"\}` $escaped `"$${${1}}"` | mustFromJson | toYaml -}}
{{- end -}}

{{- define "sluice.arguments" -}}
{{- $arguments := list .Values.mode "--config=/etc/sluice/sluice.yaml" "--listen=0.0.0.0:9470" (print "--log-level=" .Values.logLevel) -}}
{{- if eq .Values.mode "watch" -}}
  {{- $arguments = concat $arguments (include "sluice.watchOptions" .Values.watch | fromJsonArray) -}}
{{- else -}}
  {{- $arguments = append $arguments "--data=/data" -}}
  {{- if not .Values.auth.enabled -}}
    {{- $arguments = append $arguments "--allow-unauthenticated" -}}
  {{- end -}}
{{- end -}}
{{- /* Kubernetes would replace $(NAME) and halve $$. */ -}}
{{- $arguments = toJson $arguments | replace "$" "$$" | mustFromJson -}}
{{- if include "sluice.sharedStore" . -}}
  {{- /* The brackets suit an address of either IP version. */ -}}
  {{- $arguments = append $arguments "--advertise=[$(POD_IP)]:9470" -}}
{{- end -}}
{{- toYaml $arguments -}}
{{- end -}}

{{- define "sluice.watchOptions" -}}
{{- $options := list -}}
{{- range $option, $values := dict
      "project" .projects
      "admin-project" .adminProjects
      "location" .locations
      "billing-project" (list .billingProject)
      "interval" (list .interval)
      "max-rps" (list (int .maxRps))
      "endpoint" (list .endpoint)
      "token-file" (list .tokenFile) -}}
  {{- range compact (default list $values) -}}
    {{- $options = append $options (printf "--%s=%v" $option .) -}}
  {{- end -}}
{{- end -}}
{{- if or .discover (not .projects) -}}
  {{- $options = append $options "--discover" -}}
{{- end -}}
{{- if .billingProject -}}
  {{- $options = append $options "--read-timeouts" -}}
{{- end -}}
{{- toJson $options -}}
{{- end -}}

{{/*
The data of the generated Secret: what the cluster has, and new tokens for the rest. It is kept on
the root so that the Secret and the pod's checksum see the same ones.
*/}}
{{- define "sluice.tokens" -}}
{{- if not (hasKey . "sluiceTokens") -}}
  {{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "sluice.tokenSecret" .)).data | default dict -}}
  {{- $tokens := dict -}}
  {{- range list "admin-token" "scrape-token" -}}
    {{- $_ := set $tokens . (get $kept . | default (randAlphaNum 48 | b64enc)) -}}
  {{- end -}}
  {{- $_ := set . "sluiceTokens" $tokens -}}
{{- end -}}
{{- toYaml .sluiceTokens -}}
{{- end -}}
