{{/*
Takes the root and a pattern under files/, whose folders are links to alerts/ and dashboards/.
Gives the matching paths as a JSON list.
*/}}
{{- define "sluice.files" -}}
{{- $paths := list -}}
{{- range $path, $_ := (first .).Files.Glob (print "files/" (last .)) -}}
  {{- $paths = append $paths $path -}}
{{- end -}}
{{- if not $paths -}}
  {{- fail (printf "The chart has no files/%s. Its links were lost: use a checkout with symbolic links, or an archive from `helm package`." (last .)) -}}
{{- end -}}
{{- toJson $paths -}}
{{- end -}}
