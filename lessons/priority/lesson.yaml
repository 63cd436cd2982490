format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/pod-priority-preemption/
fixes: false

cluster:
  nodes: [controlplane, node01]

files:
  batch.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: batch
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: batch
      template:
        metadata:
          labels:
            app: batch
        spec:
          containers:
          - name: batch
            image: nginx:1.27
            resources:
              requests:
                cpu: 800m
  checkout.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: checkout
    spec:
      containers:
      - name: web
        image: nginx:1.27
        resources:
          requests:
            cpu: 800m
      priorityClassName: critical
  report.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: report
    spec:
      containers:
      - name: web
        image: nginx:1.27
        resources:
          requests:
            cpu: 800m
      priorityClassName: patient
  search.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: search
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: search
      template:
        metadata:
          labels:
            app: search
        spec:
          containers:
          - name: search
            image: nginx:1.27
            resources:
              requests:
                cpu: 800m

steps:
  - id: full
    commands:
      apply: kubectl apply -f batch.yaml && kubectl rollout status deployment batch
      priority:
        run: kubectl describe pods | grep Priority
        prints: "Priority: 0"
    goals:
      - {id: runs, kind: Pod, selector: app=batch, count: 2, status: Running}

  - id: class
    commands:
      create: kubectl create priorityclass critical --value=1000
      list:
        run: kubectl get priorityclasses
        prints: [critical 1000, system-node-critical]
    goals:
      - {id: exists, kind: PriorityClass, name: critical, fields: {.value: 1000}}

  - id: preempt
    prediction:
      answer: one
      probe: kubectl get deployment batch
      choices: {waits: batch 2/2, one: batch 1/2, all: batch 0/2}
    commands:
      apply: kubectl apply -f checkout.yaml
      pods:
        run: sleep 10; kubectl get pods
        prints: [checkout 1/1 Running, Pending]
      events:
        run: kubectl events | grep Preempted
        prints: on node node01
    goals:
      - {id: runs, kind: Pod, name: checkout, status: Running}

  - id: never
    prediction:
      answer: waits
      probe: kubectl get pod report
      choices: {runs: Running, waits: Pending}
    commands:
      class: kubectl create priorityclass patient --value=100 --preemption-policy=Never
      apply: kubectl apply -f report.yaml
      pods:
        run: kubectl get pods
        prints: report 0/1 Pending
    goals:
      - {id: waits, kind: Pod, name: report, status: Pending}

  - id: task
    goals:
      - id: runs
        kind: Pod
        selector: app=search
        status: Running
        nodes: node01
        fields: {".spec.containers[0].resources.requests.cpu": 800m}
      - id: between
        kind: Pod
        selector: app=search
        amounts: {.spec.priority: ">100,<1000"}
      - {id: checkout, kind: Pod, name: checkout, status: Running}
    solution:
      - kubectl create priorityclass important --value=500
      - "echo '      priorityClassName: important' >> search.yaml"
      - kubectl apply -f search.yaml
    other_solution:
      - kubectl apply -f search.yaml
      - kubectl create priorityclass medium --value=101
      - |
        kubectl patch deployment search -p '{"spec":{"template":{"spec":{"priorityClassName":"medium"}}}}'
    wrong:
      - id: equal
        run: "{ cat search.yaml; echo '      priorityClassName: critical'; } | kubectl apply -f -"
        when:
          - {kind: Pod, selector: app=search, at_least: 1, fields: {.spec.priority: 1000}}
      - id: unnamed
        run: [kubectl create priorityclass important --value=500, kubectl apply -f search.yaml]
        when:
          - {kind: Deployment, name: search, fields: {.spec.template.spec.priorityClassName: ""}}
      - id: missing
        run: "{ cat search.yaml; echo '      priorityClassName: important'; } | kubectl apply -f -"
        when:
          - kind: Deployment
            name: search
            script: kubectl -n default get deployment search -o jsonpath='{.status.conditions[*].message}' | grep -q 'no PriorityClass'
