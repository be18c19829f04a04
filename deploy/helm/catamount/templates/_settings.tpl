{{/* The settings that the server also reads from a file, as NAME-file. */}}
{{- define "catamount.secretSettings" -}}
admin-token ingest-token ldap-bind-password oidc-client-secret s3-access-key s3-secret-key secret-key store-url
{{- end }}

{{/* As JSON: the Secret and the key behind each file in /etc/catamount/secrets. */}}
{{- define "catamount.secretFiles" -}}
{{- $files := dict -}}
{{- range $setting, $secret := .Values.secrets -}}
  {{- if $secret -}}
    {{- $_ := set $files $setting (dict "name" $secret.name "key" ($secret.key | default $setting)) -}}
    {{- if or (get $.Values.settings $setting) (get $.Values.settings (print $setting "-file")) -}}
      {{- fail (printf "%s is under both secrets and settings; give it once" $setting) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- range $setting := include "catamount.secretSettings" . | splitList " " -}}
  {{- $ownFile := get $.Values.settings (print $setting "-file") -}}
  {{- if get $.Values.settings $setting -}}
    {{- if $ownFile -}}
      {{- fail (printf "settings has both %s and %s-file; give one" $setting $setting) -}}
    {{- end -}}
    {{- $_ := set $files $setting (dict "name" (print (include "catamount.name" $) "-settings") "key" $setting) -}}
  {{- else if and (has $setting (list "admin-token" "secret-key")) (not $ownFile) (not (hasKey $files $setting)) -}}
    {{- $_ := set $files $setting (dict "name" (print (include "catamount.name" $) "-generated") "key" $setting "generated" true) -}}
  {{- end -}}
{{- end -}}
{{- toJson $files -}}
{{- end }}

{{/* As JSON: the server's file of settings, which is the user's over the chart's, with paths in place of secrets. */}}
{{- define "catamount.settings" -}}
{{- $all := dict "host" "0.0.0.0" "data-dir" "/var/lib/catamount" "port" 2280 "http-port" 8080 -}}
{{- if .Values.cluster.enabled -}}
  {{- /* Long enough for the pod to leave its Service. */ -}}
  {{- $_ := set $all "drain-time" "10s" -}}
{{- else -}}
  {{- $_ := set $all "disk-cap" (printf "%sMB" (include "catamount.mebibytes" .Values.persistence.size)) -}}
  {{- /* The router would hand out the pod's address, which the next pod does not have. */ -}}
  {{- $_ := set $all "advertise" (printf "%s.%s.svc" (include "catamount.name" .) .Release.Namespace) -}}
{{- end -}}
{{- if .Values.ingress.enabled -}}
  {{- $host := required "ingress.enabled needs ingress.host" .Values.ingress.host -}}
  {{- $_ := set $all "public-url" (printf "%s://%s" (ternary "https" "http" .Values.ingress.tls) $host) -}}
{{- end -}}
{{- if .Values.tls.secretName -}}
  {{- $_ := set $all "tls-cert" "/etc/catamount/tls/tls.crt" -}}
  {{- $_ := set $all "tls-key" "/etc/catamount/tls/tls.key" -}}
{{- end -}}

{{- $secret := include "catamount.secretSettings" . | splitList " " -}}
{{- range $setting, $value := .Values.settings -}}
  {{- if has $setting (list "host" "data-dir" "server-node" "peer-host" "demo") -}}
    {{- fail (printf "settings.%s belongs to the pod, and cannot be given" $setting) -}}
  {{- else if not (or (has $setting $secret) (kindIs "invalid" $value)) -}}
    {{- $_ := set $all $setting $value -}}
  {{- end -}}
{{- end -}}
{{- range $setting, $_ := include "catamount.secretFiles" . | fromJson -}}
  {{- $_ := set $all (has $setting $secret | ternary (print $setting "-file") $setting) (print "/etc/catamount/secrets/" $setting) -}}
{{- end -}}
{{- if and (get $all "tls-cert") (not (get $all "https-port")) -}}
  {{- $_ := set $all "https-port" 8443 -}}
{{- end -}}
{{- include "catamount.checkMode" (list . $all) -}}
{{- toJson $all -}}
{{- end }}

{{/* The server checks most of this too, but only once the pod that worked has been stopped. */}}
{{- define "catamount.checkMode" -}}
{{- $ := first . -}}
{{- $all := last . -}}
{{- $sharedStore := has (get $all "store-mode") (list "db" "redis") -}}
{{- if ne $sharedStore (not (empty (get $all "store-url-file"))) -}}
  {{- fail "store-url and a store-mode of db or redis need each other" -}}
{{- end -}}
{{- if $.Values.cluster.enabled -}}
  {{- if not (get $all "kafka") -}}
    {{- fail "a cluster needs settings.kafka" -}}
  {{- else if not $sharedStore -}}
    {{- fail "a cluster needs settings.store-mode db or redis, and store-url" -}}
  {{- else if not (get $all "s3-url") -}}
    {{- fail "a cluster needs settings.s3-url, or its traces would go with its pods" -}}
  {{- else if not (or (eq (get $all "s3-credentials") "role") (and (get $all "s3-access-key-file") (get $all "s3-secret-key-file"))) -}}
    {{- fail "s3-url needs s3-access-key and s3-secret-key, or settings.s3-credentials: role" -}}
  {{- else if and (eq (get $all "s3-credentials") "role") (or (get $all "s3-access-key-file") (get $all "s3-secret-key-file")) -}}
    {{- fail "settings.s3-credentials: role takes no s3-access-key or s3-secret-key" -}}
  {{- end -}}
{{- else if or (get $all "kafka") (get $all "s3-url") -}}
  {{- fail "settings.kafka and settings.s3-url need cluster.enabled" -}}
{{- end -}}
{{- end }}

{{/* As JSON: the ports that the server listens on, by name. */}}
{{- define "catamount.ports" -}}
{{- $all := include "catamount.settings" . | fromJson -}}
{{- $ports := dict "clients" $all.port "http" (get $all "http-port") -}}
{{- with get $all "https-port" -}}
  {{- $_ := set $ports "https" . -}}
{{- end -}}
{{- range regexFindAll "[0-9]+" (get $all "otlp-ports" | toString) -1 -}}
  {{- $_ := set $ports (print "otlp-" .) (atoi .) -}}
{{- end -}}
{{- toJson $ports -}}
{{- end }}

{{/* The name of the console's port. With a certificate, the plain one has only the router and the probes. */}}
{{- define "catamount.consolePort" -}}
{{ hasKey (include "catamount.ports" . | fromJson) "https" | ternary "https" "http" }}
{{- end }}

{{/* A quantity such as 1.5Gi or 800M. */}}
{{- define "catamount.mebibytes" -}}
{{- $units := dict "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 "M" 1000000 "G" 1000000000 "T" 1000000000000 -}}
{{- divf (mulf (regexFind "^[0-9.]+" .) (get $units (regexFind "[A-Za-z]+$" .))) 1048576 | int64 -}}
{{- end }}

{{/* Outside its heap the server takes about 200 MiB. A tenth is left for the collector's tables and the page cache. */}}
{{- define "catamount.heap" -}}
{{- $limit := include "catamount.mebibytes" .Values.resources.limits.memory | int64 -}}
{{- if lt $limit 512 -}}
  {{- fail "resources.limits.memory must be at least 512Mi" -}}
{{- end -}}
-Xmx{{ sub (div (mul $limit 9) 10) 200 }}m
{{- end }}

{{/* The drain, and then time to save the reports and archive the last segments. */}}
{{- define "catamount.graceSeconds" -}}
{{- $drain := get (include "catamount.settings" . | fromJson) "drain-time" | default "10s" -}}
{{- add 110 (mul (regexFind "[0-9]+" $drain | atoi) (hasSuffix "m" $drain | ternary 60 1)) -}}
{{- end }}
