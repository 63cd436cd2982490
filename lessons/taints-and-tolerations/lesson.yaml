format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/

cluster:
  nodes: [controlplane, node01]

files:
  my-pod.yml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: frontend
    spec:
      containers:
      - name: web
        image: nginx:1.27
  my-mysql-pod.yml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: backend
    spec:
      tolerations:
      - key: app
        operator: Equal
        value: fronend
        effect: NoSchedule
      containers:
      - name: db
        image: mysql:8.4
        env:
        - name: MYSQL_ROOT_PASSWORD
          value: practice-only
  api.yml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: api
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: api
      template:
        metadata:
          labels:
            app: api
        spec:
          tolerations:
          - key: app
            operator: Exists
            effect: NoSchedule
          containers:
          - name: api
            image: nginx:1.27

steps:
  - id: look
    commands:
      nodes:
        run: kubectl get nodes
        prints: [controlplane Ready control-plane, node01 Ready]
      worker:
        run: kubectl describe node node01
        prints: "Taints: <none>"
      control-plane:
        run: kubectl describe node controlplane | grep Taints
        prints: node-role.kubernetes.io/control-plane:NoSchedule

  - id: taint
    commands:
      taint:
        run: kubectl taint nodes node01 app=fronend:NoSchedule
        prints: node/node01 tainted
      check:
        run: kubectl describe node node01 | grep Taints
        prints: app=fronend:NoSchedule
    goals:
      - id: tainted
        kind: Node
        name: node01
        taints: app=fronend:NoSchedule

  - id: pending
    prediction:
      answer: waits
      choices:
        error: Error from server
        waits: frontend 0/1 Pending
        runs: frontend 0/1 ContainerCreating
    commands:
      create: kubectl create -f my-pod.yml
      pods:
        run: kubectl get pods
        prints: frontend 0/1 Pending
      why:
        run: kubectl describe pod frontend
        prints: [FailedScheduling, 2 node(s) had untolerated taint(s)]
    goals:
      - id: waits
        kind: Pod
        name: frontend
        status: Pending

  - id: tolerate
    commands:
      create: kubectl create -f my-mysql-pod.yml
      pods:
        run: kubectl wait --for=condition=Ready pod/backend && kubectl get pods -o wide
        prints: [backend 1/1 Running, node01, frontend 0/1 Pending]
      tolerations:
        run: kubectl describe pod backend | grep -A2 Tolerations
        prints: [app=fronend:NoSchedule, not-ready, unreachable]
    goals:
      - id: runs
        kind: Pod
        name: backend
        status: Running
        nodes: node01

  - id: permit
    prediction:
      answer: both
      probe: echo "[$(kubectl get pods -l app=api -o jsonpath='{..nodeName}' | xargs -n1 | sort -u | xargs)]"
      choices:
        all: "[node01]"
        none: "[controlplane]"
        both: "[controlplane node01]"
    commands:
      open:
        run: kubectl taint nodes controlplane node-role.kubernetes.io/control-plane:NoSchedule-
        prints: node/controlplane untainted
      create: kubectl create -f api.yml
      where:
        run: kubectl rollout status deployment api && kubectl get pods -l app=api -o wide
        prints: [controlplane, node01]
    goals:
      - id: frontend
        kind: Pod
        name: frontend
        status: Running
        nodes: controlplane
      - id: api
        kind: Pod
        selector: app=api
        count: 4
        status: Running

  - id: effects
    commands:
      close: kubectl taint nodes controlplane node-role.kubernetes.io/control-plane:NoSchedule
      pods:
        run: kubectl get pod frontend -o wide
        prints: [frontend 1/1 Running, controlplane]
      translated:
        run: kubectl taint nodes node01 maintenance:NoEjecutar
        exit: 1
        prints: invalid taint effect
    goals:
      - id: tainted
        kind: Node
        name: controlplane
        taints: node-role.kubernetes.io/control-plane:NoSchedule
      - id: stays
        kind: Pod
        name: frontend
        status: Running

  - id: evict
    prediction:
      answer: gone
      probe: kubectl get pod backend
      choices:
        gone: NotFound
        waits: Pending
        stays: Running
    commands:
      evict: kubectl taint nodes node01 maintenance:NoExecute
      pods:
        run: sleep 5; kubectl get pods -o wide
        prints: [frontend 1/1 Running, Pending]
        omits: [backend, node01]
    goals:
      - id: tainted
        kind: Node
        name: node01
        taints: maintenance:NoExecute
      - id: evicted
        kind: Pod
        name: backend
        count: 0

  - id: task
    goals:
      - id: taints
        kind: Node
        name: node01
        taints: [app=fronend:NoSchedule, maintenance:NoExecute]
      - id: runs
        kind: Pod
        name: backend
        status: Running
        nodes: node01
        lasting: true
        after_recreating: true
    solution: |
      kubectl create -f - <<EOF
      apiVersion: v1
      kind: Pod
      metadata:
        name: backend
      spec:
        tolerations:
        - key: app
          operator: Equal
          value: fronend
          effect: NoSchedule
        - key: maintenance
          operator: Exists
          effect: NoExecute
        containers:
        - name: db
          image: mysql:8.4
          env:
          - name: MYSQL_ROOT_PASSWORD
            value: practice-only
      EOF
    other_solution:
      - kubectl run backend --image=nginx:1.27 --overrides='{"spec":{"tolerations":[{"key":"app","operator":"Exists"},{"key":"maintenance","operator":"Exists"}]}}'
    fair: tolerations
    wrong:
      - id: untainted
        run:
          - kubectl taint node node01 maintenance-
          - kubectl create -f my-mysql-pod.yml
        when:
          - {kind: Node, name: node01, no_taints: maintenance}
      - id: one-of-two
        run:
          - kubectl create -f my-mysql-pod.yml
        when:
          - {kind: Pod, name: backend, status: Pending}
          - {kind: Node, name: node01, no_taints: node.kubernetes.io/unschedulable}
