format: 1
minutes: 10
docs: https://kubernetes.io/docs/tasks/configure-pod-container/configure-liveness-readiness-startup-probes/

files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - name: web
            image: nginx:1.27
            readinessProbe:
              httpGet:
                path: /index.html
                port: 80
              periodSeconds: 5
  liveness.yaml: |
    spec:
      template:
        spec:
          containers:
          - name: web
            livenessProbe:
              httpGet:
                path: /index.html
                port: 80
              periodSeconds: 5
  slow.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: slow
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: slow
      template:
        metadata:
          labels:
            app: slow
        spec:
          containers:
          - name: slow
            image: nginx:1.27
            command: [sh, -c, "sleep 40; exec nginx -g 'daemon off;'"]

steps:
  - id: crash
    prediction:
      answer: restarts
      probe: |
        echo "$(kubectl get events --field-selector reason=SuccessfulCreate -o name | wc -l) created"
        [ "$(kubectl get pods -l app=db -o jsonpath='{..restartCount}')" = 0 ] && echo left alone || echo restarted
      choices: {replaced: 2 created, restarts: 1 created restarted, stops: left alone}
    commands:
      create: kubectl create deployment db --image=postgres:17
      pods:
        run: sleep 60; kubectl get pods
        prints: 0/1

  - id: logs
    commands:
      logs:
        run: kubectl logs deployment/db
        prints: POSTGRES_PASSWORD
      mend: kubectl set env deployment db POSTGRES_PASSWORD=practice-only && kubectl rollout status deployment db
    goals:
      - id: runs
        kind: Pod
        selector: app=db
        status: Running
        fields: {".status.containerStatuses[0].restartCount": 0, ".spec.containers[0].env[0].name": POSTGRES_PASSWORD}

  - id: readiness
    prediction:
      answer: unready
      probe: kubectl get pods -l app=web | grep -q 0/1 && echo unready || kubectl get pods -l app=web -o jsonpath='restarts {..restartCount}'
      choices: {restart: "1", unready: unready, nothing: restarts 0 0}
    commands:
      apply: kubectl apply -f web.yaml && kubectl expose deployment web --port=80 && kubectl rollout status deployment web
      break: kubectl exec deployment/web -- rm /usr/share/nginx/html/index.html
      pods:
        run: sleep 30; kubectl get pods -l app=web
        prints: [0/1 Running 0, 1/1 Running 0]
      endpoints:
        run: kubectl describe service web | grep Endpoints
        prints: ":80"
        omits: ","
    goals:
      - {id: one, kind: Deployment, name: web, fields: {.status.replicas: 2, .status.readyReplicas: 1}}

  - id: liveness
    commands:
      patch: kubectl patch deployment web --patch-file liveness.yaml && kubectl rollout status deployment web
      break: sleep 5; kubectl exec deployment/web -- rm /usr/share/nginx/html/index.html
      pods:
        run: sleep 30; kubectl get pods -l app=web
        prints: [1/1 Running 1, 1/1 Running 0]
    goals:
      - id: healed
        kind: Deployment
        name: web
        fields: {.status.readyReplicas: 2}
        also:
          - {kind: Pod, selector: app=web, at_least: 1, restarted: true}

  - id: task
    goals:
      - id: honest
        kind: Deployment
        name: slow
        fields: {".spec.template.spec.containers[0].command[2]": "sleep 40; exec nginx -g 'daemon off;'"}
        # With a server that never starts, a probe that only guesses the time is found out.
        script: |
          kubectl -n default patch deployment slow --type=json -p '[
            {"op": "replace", "path": "/spec/template/spec/containers/0/command/2", "value": "sleep infinity"},
            {"op": "replace", "path": "/spec/replicas", "value": 1}]' >/dev/null || exit 1
          ! kubectl -n default rollout status deployment slow --timeout=4m >/dev/null
      - id: ready
        kind: Deployment
        name: slow
        script: |
          kubectl -n default delete pods -l app=slow --force >/dev/null 2>&1
          sleep 180
          kubectl -n default get pods -l app=slow | grep -q '1/1 *Running *0 '
        lasting: true
    solution:
      - |
        cat >> slow.yaml <<EOF
                readinessProbe:
                  httpGet:
                    path: /
                    port: 80
        EOF
      - kubectl apply -f slow.yaml
    other_solution:
      - "echo '        startupProbe: {tcpSocket: {port: 80}, failureThreshold: 12}' >> slow.yaml"
      - kubectl apply -f slow.yaml
    wrong:
      - id: liveness
        run: "{ cat slow.yaml; echo '        livenessProbe: {httpGet: {port: 80}}'; } | kubectl apply -f -"
        when:
          - script: kubectl -n default get deployment slow -o jsonpath='{.spec..livenessProbe}' | grep -q .
      - id: unprobed
        run: kubectl apply -f slow.yaml
        when:
          - kind: Deployment
            name: slow
            script: "! kubectl -n default get deployment slow -o jsonpath='{.spec}' | grep -q Probe"
          - {kind: Pod, selector: app=slow, ready: true}
