apiVersion: v1
kind: Pod
metadata:
  name: "{{ include "CHARTNAME.fullname" . }}-test-connection"
  labels:
    {{- include "CHARTNAME.labels" . | nindent 4 }}
  annotations:
    "helm.sh/hook": test
spec:
  containers:
    - name: wget
      image: busybox
      command: ['wget']
      args: ['{{ include "CHARTNAME.fullname" . }}:{{ .Values.service.port }}']
  restartPolicy: Never
