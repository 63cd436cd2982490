format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
fixes: false

files:
  report.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: report
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: report
      template:
        metadata:
          labels:
            app: report
        spec:
          containers:
          - name: report
            image: nginx:1.27
            resources:
              requests:
                cpu: 700m
  big.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: big
    spec:
      containers:
      - name: web
        image: nginx:1.27
        resources:
          requests:
            cpu: 800m
  capped.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: capped
    spec:
      containers:
      - name: web
        image: nginx:1.27
        resources:
          limits:
            cpu: "3"

steps:
  - id: request
    commands:
      room:
        run: kubectl describe node node01 | grep -A5 Allocatable
        prints: "cpu: 2"
      apply: kubectl apply -f report.yaml && kubectl rollout status deployment report
      booked:
        run: kubectl describe node node01 | grep -A5 'Allocated resources'
        prints: cpu 1400m
    goals:
      - {id: runs, kind: Pod, selector: app=report, count: 4, status: Running}

  - id: full
    prediction:
      answer: waits
      probe: kubectl get deployment report
      choices: {runs: report 5/5, waits: report 4/5, error: report 4/4}
    commands:
      scale: kubectl scale deployment report --replicas=5
      pods:
        run: kubectl get pods
        prints: Pending
      why:
        run: kubectl events --types=Warning
        prints: 2 Insufficient cpu
    goals:
      - {id: waits, kind: Deployment, name: report, fields: {.status.replicas: 5, .status.readyReplicas: 4}}

  - id: pieces
    prediction:
      answer: waits
      probe: kubectl get pod big
      choices: {waits: Pending, runs: Running}
    commands:
      apply: kubectl apply -f big.yaml
      pods:
        run: kubectl get pod big
        prints: Pending
    goals:
      - {id: waits, kind: Pod, name: big, status: Pending}

  - id: limits
    commands:
      apply: kubectl apply -f capped.yaml
      stored:
        run: kubectl describe pod capped | grep -A3 Limits
        prints: "Limits: cpu: 3 Requests: cpu: 3"
      delete: kubectl delete pod big capped

  - id: task
    goals:
      - {id: runs, kind: Pod, selector: app=report, count: 6, status: Running, nodes: [node01, node02]}
      - id: honest
        kind: Pod
        selector: app=report
        fields: {".spec.containers[0].resources.requests.cpu": 400m}
    solution:
      - "sed -i 's/700m/400m/; s/replicas: 4/replicas: 6/' report.yaml"
      - kubectl apply -f report.yaml
      - kubectl rollout status deployment report
    other_solution:
      - kubectl set resources deployment report --requests=cpu=0.4
      - kubectl scale deployment report --replicas=6
      - kubectl rollout status deployment report
    wrong:
      - id: limit
        run: kubectl set resources deployment report --limits=cpu=1
        when:
          - script: kubectl -n default get deployment report -o jsonpath='{..limits.cpu}' | grep -q .
            kind: Deployment
            name: report
            fields: {".spec.template.spec.containers[0].resources.requests.cpu": 700m}
      - id: scaled
        run: kubectl scale deployment report --replicas=6
        when:
          - kind: Deployment
            name: report
            fields: {.spec.replicas: 6, ".spec.template.spec.containers[0].resources.requests.cpu": 700m}
      - id: none
        run: sed '/resources:/,$d' report.yaml | kubectl apply -f -
        when:
          - kind: Deployment
            name: report
            fields:
              ".spec.template.spec.containers[0].resources.requests.cpu": ""
              ".spec.template.spec.containers[0].resources.limits.cpu": ""
