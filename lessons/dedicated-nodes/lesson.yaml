format: 1
minutes: 15
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/#example-use-cases

cluster:
  nodes: [cp-01, wn-01, wn-02, wn-03]

files:
  mein-deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: mein-deployment
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: mein-app
      template:
        metadata:
          labels:
            app: mein-app
        spec:
          tolerations:
          - key: monitoring
            operator: Exists
            effect: NoSchedule
          containers:
          - name: web
            image: nginx:1.27
  gpu.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: gpu
    spec:
      tolerations:
      - key: grafikkarte
        operator: Equal
        value: "true"
        effect: NoSchedule
      containers:
      - name: web
        image: nginx:1.27
  alarm.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: alarm
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: alarm
      template:
        metadata:
          labels:
            app: alarm
        spec:
          tolerations:
          - key: monitoring
            operator: Exists
            effect: NoSchedule
          - key: node.kubernetes.io/unreachable
            operator: Exists
            effect: NoExecute
            tolerationSeconds: 30
          containers:
          - name: web
            image: nginx:1.27

steps:
  - id: reserve
    commands:
      taint: |
        kubectl taint nodes wn-01 monitoring:NoSchedule
        kubectl taint nodes wn-02 monitoring:NoSchedule
      plain: kubectl create deployment plain --image=nginx:1.27 --replicas=2
      where:
        run: kubectl get pods -o wide
        prints: wn-03
        omits: [wn-01, wn-02]
    goals:
      - id: tainted
        kind: Node
        selector: kubernetes.io/hostname in (wn-01, wn-02)
        taints: monitoring:NoSchedule
      - id: plain
        kind: Pod
        selector: app=plain
        count: 2
        status: Running
        nodes: wn-03

  - id: tolerate
    prediction:
      answer: all
      probe: echo "[$(kubectl get pods -l app=mein-app -o jsonpath='{..nodeName}' | xargs -n1 | sort -u | xargs)]"
      choices:
        reserved: "[wn-01 wn-02]"
        all: "[wn-01 wn-02 wn-03]"
    commands:
      apply: kubectl apply -f mein-deployment.yaml
      where:
        run: kubectl get pods -l app=mein-app -o wide
        prints: [wn-01, wn-02, wn-03]
    goals:
      - id: running
        kind: Pod
        selector: app=mein-app
        count: 3
        status: Running

  - id: value
    commands:
      taint: kubectl taint nodes wn-03 grafikkarte=true:NoSchedule
      apply:
        run: kubectl apply -f gpu.yaml && kubectl get pod gpu -o wide
        prints: wn-03
    goals:
      - id: tainted
        kind: Node
        name: wn-03
        taints: grafikkarte=true:NoSchedule
      - id: placed
        kind: Pod
        name: gpu
        nodes: wn-03

  - id: prefer
    prediction:
      answer: runs
      probe: kubectl get pod guest
      choices:
        runs: Running
        waits: Pending
    commands:
      taint: kubectl taint nodes wn-03 grafikkarte- cityCologne:PreferNoSchedule
      run:
        run: kubectl run guest --image=nginx:1.27 && kubectl get pod guest -o wide
        prints: wn-03
    goals:
      - id: tainted
        kind: Node
        name: wn-03
        taints: cityCologne:PreferNoSchedule
      - id: placed
        kind: Pod
        name: guest
        nodes: wn-03

  - id: evict
    commands:
      taint: kubectl taint nodes wn-03 wartung:NoExecute
      where:
        run: sleep 5; kubectl get pods -o wide
        prints: Pending
        omits: [wn-03, guest]
      open: kubectl taint nodes wn-03 wartung- cityCologne-
    goals:
      - id: evicted
        kind: Pod
        name: guest
        count: 0
      - id: plain
        kind: Pod
        selector: app=plain
        count: 2
        status: Running

  - id: patience
    commands:
      default:
        run: kubectl describe pods -l app=plain | grep NoExecute | head -n 2
        prints:
          - node.kubernetes.io/not-ready:NoExecute op=Exists for 300s
          - node.kubernetes.io/unreachable:NoExecute op=Exists for 300s
      apply:
        run: kubectl apply -f alarm.yaml && kubectl get pods -l app=alarm -o wide
        prints: wn-01
    goals:
      - id: running
        kind: Pod
        selector: app=alarm
        count: 3
        status: Running

  - id: failure
    commands:
      stop:
        run: node stop wn-01 && kubectl get nodes
        prints: wn-01 Ready
      minute:
        run: sleep 60; kubectl get nodes
        prints: wn-01 NotReady
      taints:
        run: kubectl describe node wn-01 | grep unreachable
        prints: node.kubernetes.io/unreachable:NoExecute
    goals:
      - id: unreachable
        kind: Node
        name: wn-01
        taints: node.kubernetes.io/unreachable:NoExecute

  - id: recovery
    commands:
      short:
        run: sleep 30; kubectl get pods -o wide
        prints: Terminating
      long:
        run: sleep 300; kubectl get pods -l app=mein-app -o wide
        prints: Terminating
      start:
        run: node start wn-01 && sleep 15 && kubectl get pods -o wide
        omits: Terminating
    goals:
      - id: moved
        kind: Pod
        selector: app=alarm
        count: 3
        nodes: [wn-02, wn-03]
      - id: back
        kind: Node
        name: wn-01
        no_taints: node.kubernetes.io/unreachable

  - id: conditions
    commands:
      trouble: node pressure wn-01 disk && kubectl cordon wn-01
      describe:
        run: sleep 15; kubectl describe node wn-01 | grep -iE 'pressure|unschedulable'
        prints:
          - node.kubernetes.io/disk-pressure:NoSchedule
          - node.kubernetes.io/unschedulable:NoSchedule
          - DiskPressure True
          - "Unschedulable: true"
    goals:
      - id: tainted
        kind: Node
        name: wn-01
        taints: [node.kubernetes.io/disk-pressure, node.kubernetes.io/unschedulable]

  - id: task
    goals:
      - id: tainted
        kind: Node
        selector: kubernetes.io/hostname in (wn-01, wn-02)
        taints: monitoring:NoSchedule
      - id: confined
        kind: Deployment
        name: mein-deployment
        allowed_nodes: [wn-01, wn-02]
      - id: running
        kind: Pod
        selector: app=mein-app
        count: 3
        status: Running
        nodes: [wn-01, wn-02]
      - id: open
        kind: Node
        name: wn-01
        no_taints: [node.kubernetes.io/unschedulable, node.kubernetes.io/disk-pressure]
        also:
          - {kind: Node, name: wn-03, no_taints: "*"}
    solution:
      - node start wn-01 && kubectl uncordon wn-01
      - kubectl label nodes wn-01 wn-02 dedicated=monitoring
      - |
        kubectl patch deployment mein-deployment -p '
        spec:
          template:
            spec:
              nodeSelector:
                dedicated: monitoring'
    other_solution:
      - node start wn-01 && kubectl uncordon wn-01
      - kubectl patch deployment mein-deployment -p '{"spec":{"template":{"spec":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"kubernetes.io/hostname","operator":"In","values":["wn-01","wn-02"]}]}]}}}}}}}'
    wrong:
      - id: no-label
        run:
          - kubectl patch deployment mein-deployment -p '{"spec":{"template":{"spec":{"nodeSelector":{"monitoring":"true"}}}}}'
        when:
          - {kind: Pod, selector: app=mein-app, at_least: 1, status: Pending}
      - id: still-closed
        run:
          - kubectl label nodes wn-01 wn-02 dedicated=monitoring
          - kubectl patch deployment mein-deployment -p '{"spec":{"template":{"spec":{"nodeSelector":{"dedicated":"monitoring"}}}}}'
        when:
          - kind: Pod
            selector: app=mein-app
            nodes: wn-02
            script: kubectl -n default get deployment mein-deployment -o jsonpath='{..nodeSelector}{..affinity}' | grep -q .
          - {kind: Deployment, name: mein-deployment, allowed_nodes: [wn-01, wn-02], at_most: 0}
