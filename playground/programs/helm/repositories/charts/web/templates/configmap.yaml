apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "web.name" . }}
  labels:
    {{- include "web.labels" . | nindent 4 }}
data:
  index.html: {{ printf "%v\n" .Values.message | quote }}
