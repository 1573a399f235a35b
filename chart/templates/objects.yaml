{{- /* As JSON, on one line, so that no text in an object is read as YAML or as a template. */ -}}
{{- range .Values.objects }}
---
{{ toJson . }}
{{- end }}
