format: 1
challenge: true
minutes: 8
docs: https://kubernetes.io/docs/tasks/inject-data-application/distribute-credentials-secure/

cluster:
  setup:
    - kubectl create secret generic db --from-literal=root-password=practice-only
    - kubectl apply -f db.yaml

files:
  db.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: db
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: db
      template:
        metadata:
          labels:
            app: db
        spec:
          containers:
          - name: db
            image: mysql:8.4
            env:
            - name: MYSQL_ROOT_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: db
                  key: password

steps:
  - id: task
    goals:
      - {id: runs, kind: Pod, selector: app=db, count: 1, ready: true}
      - id: secret
        kind: Deployment
        name: db
        sees:
          env: {MYSQL_ROOT_PASSWORD: practice-only}
          env_from: {MYSQL_ROOT_PASSWORD: Secret}
        after_recreating: true
    solution:
      - "sed -i 's/key: password/key: root-password/' db.yaml"
      - kubectl apply -f db.yaml
    other_solution:
      - |
        kubectl patch secret db -p '{"stringData":{"password":"practice-only"}}'
      - kubectl delete pods -l app=db
    wrong:
      - id: plain
        run: kubectl set env deployment db MYSQL_ROOT_PASSWORD=practice-only
        when:
          - script: kubectl -n default get deployment db -o jsonpath='{..env[?(@.name=="MYSQL_ROOT_PASSWORD")].value}' | grep -q .
          - {kind: Pod, selector: app=db, ready: true}
      - id: optional
        run: |
          sed 's/key: password/key: password\n              optional: true/' db.yaml | kubectl apply -f -
        when:
          - kind: Deployment
            name: db
            fields:
              .spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.optional: "true"
              .spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.key: password
          - {kind: Secret, name: db, fields: {.data.password: ""}}
