{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "catamount.metadata" (list . (include "catamount.name" .)) | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ toJson . }}
  {{- end }}
  {{- if .Values.ingress.tls }}
  tls:
    - hosts: [{{ toJson .Values.ingress.host }}]
      {{- with .Values.ingress.tlsSecretName }}
      secretName: {{ toJson . }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ toJson .Values.ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ print (include "catamount.name" .) "-console" | quote }}
                port:
                  name: {{ include "catamount.consolePort" . }}
{{- end }}
