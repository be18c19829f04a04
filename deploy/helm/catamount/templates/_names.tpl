{{/* Kubernetes allows a StatefulSet's name 52 characters, and "-cluster" takes 8. */}}
{{- define "catamount.name" -}}
{{- $name := .Values.fullnameOverride | default (contains "catamount" .Release.Name | ternary .Release.Name (print .Release.Name "-catamount")) -}}
{{- if gt (len $name) 44 -}}
{{- printf "%s-%s" ($name | trunc 37 | trimSuffix "-") ($name | sha256sum | trunc 6) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end }}

{{/*
Each mode has a StatefulSet of its own. One store serves one server or one cluster, so a rolling update from one mode to
the other would wait for ever on new pods that the old ones keep out.
*/}}
{{- define "catamount.statefulSet" -}}
{{ include "catamount.name" . }}{{ if .Values.cluster.enabled }}-cluster{{ end }}
{{- end }}

{{- define "catamount.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (.Values.serviceAccount.create | ternary (include "catamount.name" .) "default") }}
{{- end }}

{{/* A StatefulSet's selector cannot change, so nothing here may depend on a value or a version. */}}
{{- define "catamount.selector" -}}
app.kubernetes.io/name: catamount
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}

{{/* Takes the chart's context and the object's name. */}}
{{- define "catamount.metadata" -}}
{{- $ := first . -}}
name: {{ last . | quote }}
namespace: {{ quote $.Release.Namespace }}
labels:
  {{- include "catamount.selector" $ | nindent 2 }}
  app.kubernetes.io/version: {{ quote $.Chart.AppVersion }}
  app.kubernetes.io/managed-by: {{ quote $.Release.Service }}
{{- end }}

{{- define "catamount.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end }}
