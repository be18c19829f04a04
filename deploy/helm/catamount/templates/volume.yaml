{{- /* Not a volumeClaimTemplate, which could never be changed, and so never enlarged. */}}
{{- if not (or .Values.cluster.enabled .Values.persistence.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "catamount.metadata" (list . (include "catamount.name" .)) | nindent 2 }}
  annotations:
    {{- include "catamount.keep" . | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ toJson . }}
  {{- end }}
  resources:
    requests:
      storage: {{ toJson .Values.persistence.size }}
{{- end }}
