{{- $name := include "catamount.name" . }}
{{- $ports := include "catamount.ports" . | fromJson }}
{{- $console := include "catamount.consolePort" . -}}
# For clients, OTLP and CAT's router.
apiVersion: v1
kind: Service
metadata:
  {{- include "catamount.metadata" (list . $name) | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  {{- with .Values.service.loadBalancerSourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  selector:
    {{- include "catamount.selector" . | nindent 4 }}
  ports:
    {{- range $port, $number := $ports }}
    - name: {{ $port }}
      port: {{ $number }}
      targetPort: {{ $port }}
    {{- end }}
---
# For people. No pod is ready while Kafka is down or the disk is full, and that is when the console is needed.
apiVersion: v1
kind: Service
metadata:
  {{- include "catamount.metadata" (list . (print $name "-console")) | nindent 2 }}
spec:
  publishNotReadyAddresses: true
  selector:
    {{- include "catamount.selector" . | nindent 4 }}
  ports:
    - name: {{ $console }}
      port: {{ get $ports $console }}
      targetPort: {{ $console }}
      appProtocol: {{ $console }}
---
# Names each pod, as for Prometheus, which must scrape them all.
apiVersion: v1
kind: Service
metadata:
  {{- include "catamount.metadata" (list . (print $name "-pods")) | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "catamount.selector" . | nindent 4 }}
  ports:
    - name: {{ $console }}
      port: {{ get $ports $console }}
      targetPort: {{ $console }}
