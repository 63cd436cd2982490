apiVersion: v1
kind: Pod
metadata:
  name: {{ include "web.name" . }}-test
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  containers:
    - name: visitor
      image: busybox
      command: [wget, -qO-, "{{ include "web.name" . }}:{{ .Values.service.port }}"]
