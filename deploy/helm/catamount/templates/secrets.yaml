{{- $generated := print (include "catamount.name" .) "-generated" }}
{{- $fromSettings := print (include "catamount.name" .) "-settings" }}
{{- $generate := false }}
{{- $given := dict }}
{{- range $setting, $file := include "catamount.secretFiles" . | fromJson }}
  {{- if $file.generated }}
    {{- $generate = true }}
  {{- else if get $.Values.settings $setting }}
    {{- $_ := set $given $setting (get $.Values.settings $setting | b64enc) }}
  {{- end }}
{{- end }}
{{- if $generate }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $generated).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "catamount.metadata" (list . $generated) | nindent 2 }}
  annotations:
    {{- include "catamount.keep" . | nindent 4 }}
{{- /* A tool whose lookup finds nothing then fails, rather than replace the key that the store is encrypted with. */}}
immutable: true
data:
  {{- range list "admin-token" "secret-key" }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 48 | b64enc) | quote }}
  {{- end }}
{{- end }}
{{- if $given }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "catamount.metadata" (list . $fromSettings) | nindent 2 }}
data: {{ toJson $given }}
{{- end }}
