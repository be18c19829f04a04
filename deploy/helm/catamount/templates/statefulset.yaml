{{- $name := include "catamount.name" . }}
{{- $cluster := .Values.cluster.enabled }}
{{- /* The server reads its settings at its start, and a cloud's role is given to a pod when that is made. */}}
{{- $readOnce := list (include "catamount.settings" .) .Values.settings .Values.serviceAccount.annotations -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "catamount.metadata" (list . (include "catamount.statefulSet" .)) | nindent 2 }}
spec:
  serviceName: {{ print $name "-pods" | quote }}
  replicas: {{ .Values.stopped | ternary 0 ($cluster | ternary .Values.cluster.replicas 1) }}
  {{- /* With OrderedReady, a pod that a wrong setting keeps from starting would hold up the upgrade that mends it. */}}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "catamount.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "catamount.selector" . | fromYaml) .Values.podLabels | toJson }}
      annotations: {{ merge (dict "checksum/settings" (toJson $readOnce | sha256sum)) .Values.podAnnotations | toJson }}
    spec:
      serviceAccountName: {{ include "catamount.serviceAccount" . | quote }}
      automountServiceAccountToken: false
      {{- /* A Service named "cat" would set CAT_PORT. */}}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ include "catamount.graceSeconds" . }}
      securityContext: {{ toJson .Values.podSecurityContext }}
      {{- range $field := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- if and $cluster (not .Values.topologySpreadConstraints) }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "catamount.selector" . | nindent 14 }}
      {{- end }}
      containers:
        - name: catamount
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | toJson }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/opt/catamount/bin/cat-server]
          args: [--config=/etc/catamount/settings/catamount.yaml]
          env:
            - name: JAVA_OPTS
              value: {{ print (include "catamount.heap" .) " " .Values.javaOptions | trim | toJson }}
            {{- if $cluster }}
            - name: CAT_SERVER_NODE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
            - name: CAT_PEER_HOST
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            {{- end }}
            {{- range .Values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          ports:
            {{- range $port, $number := include "catamount.ports" . | fromJson }}
            - name: {{ $port }}
              containerPort: {{ $number }}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            {{- /* Intake goes on while the store is down, and it is down for every pod. */}}
            httpGet: {path: "/readyz?exclude=store", port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          {{- /* A refused start says why in its last line. */}}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson .Values.securityContext }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/catamount}
            - {name: tmp, mountPath: /tmp}
            - {name: settings, mountPath: /etc/catamount/settings, readOnly: true}
            - {name: secrets, mountPath: /etc/catamount/secrets, readOnly: true}
            {{- if .Values.tls.secretName }}
            {{- /* The whole volume, since a subPath would never get a renewed certificate. */}}
            - {name: tls, mountPath: /etc/catamount/tls, readOnly: true}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- if $cluster }}
        - {{ merge (dict "name" "data") (.Values.cluster.dataVolume | default (dict "emptyDir" dict)) | toJson }}
        {{- else }}
        - name: data
          persistentVolumeClaim:
            claimName: {{ .Values.persistence.existingClaim | default $name | toJson }}
        {{- end }}
        - name: tmp
          emptyDir: {}
        - name: settings
          configMap:
            name: {{ quote $name }}
        - name: secrets
          projected:
            sources:
              {{- range $setting, $file := include "catamount.secretFiles" . | fromJson }}
              - secret:
                  name: {{ toJson $file.name }}
                  items:
                    - {key: {{ toJson $file.key }}, path: {{ $setting }}}
              {{- else }} []
              {{- end }}
        {{- with .Values.tls.secretName }}
        - name: tls
          secret:
            secretName: {{ toJson . }}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
