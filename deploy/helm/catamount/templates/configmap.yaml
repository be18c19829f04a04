apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "catamount.metadata" (list . (include "catamount.name" .)) | nindent 2 }}
data:
  {{- /* As JSON a value takes one line, whatever text it holds. */}}
  catamount.yaml: |
    {{- range $setting, $value := include "catamount.settings" . | fromJson }}
    {{ $setting }}: {{ toJson $value }}
    {{- end }}
