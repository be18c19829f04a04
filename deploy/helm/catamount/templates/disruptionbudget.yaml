{{- /* One server has none, as it would only keep its node from being drained. */}}
{{- if .Values.cluster.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "catamount.metadata" (list . (include "catamount.name" .)) | nindent 2 }}
spec:
  maxUnavailable: {{ toJson .Values.cluster.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "catamount.selector" . | nindent 6 }}
{{- end }}
