apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: 1
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      # The shell is process 1, and so would sit out the usual 30 seconds.
      terminationGracePeriodSeconds: 1
      containers:
        - name: operator
          image: {{ .Values.image }}
          env:
            - name: INTERVAL
              value: {{ .Values.interval | quote }}
          command:
            - sh
            - -c
            - |
              {{- .Files.Get "reconcile.sh" | trim | nindent 14 }}
