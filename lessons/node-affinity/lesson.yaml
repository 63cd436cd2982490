format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/#node-affinity

cluster:
  nodes: [cp-01, wn-01, wn-02, wn-03]

files:
  mein-pod.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: mein-pod
    spec:
      nodeSelector:
        disktype: ssd
      containers:
      - name: web
        image: nginx:1.27
  required.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: prometheus-daemonset
    spec:
      selector:
        matchLabels:
          name: prometheus
      template:
        metadata:
          labels:
            name: prometheus
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: disk
                    operator: In
                    values: [ssd-nvme]
          containers:
          - name: prometheus
            image: prom/prometheus:v2.44.0
  preferred.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: prometheus-daemonset
    spec:
      selector:
        matchLabels:
          name: prometheus
      template:
        metadata:
          labels:
            name: prometheus
        spec:
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 1
                preference:
                  matchExpressions:
                  - key: disk
                    operator: In
                    values: [ssd-sata6]
          containers:
          - name: prometheus
            image: prom/prometheus:v2.44.0
  weighted.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: weighted
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 1
            preference:
              matchExpressions:
              - key: disk
                operator: In
                values: [ssd-sata6]
          - weight: 5
            preference:
              matchExpressions:
              - key: disk
                operator: In
                values: [ssd-nvme]
      containers:
      - name: web
        image: nginx:1.27
  shop.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shop
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: shop
      template:
        metadata:
          labels:
            app: shop
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: topology.kubernetes.io/zone
                    operator: In
                    values: [europa-nord, europa-west]
          containers:
          - name: web
            image: nginx:1.27
  archive.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: archive
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: archive
      template:
        metadata:
          labels:
            app: archive
        spec:
          containers:
          - name: web
            image: nginx:1.27

steps:
  - id: selector
    commands:
      wrong:
        run: kubectl label nodes mein-pod disktype=ssd
        exit: 1
        prints: nodes "mein-pod" not found
      label: kubectl label nodes wn-03 disktype=ssd
      apply:
        run: kubectl apply -f mein-pod.yaml && kubectl get pods -o wide
        prints: wn-03
    goals:
      - id: placed
        kind: Pod
        name: mein-pod
        status: Running
        nodes: wn-03

  - id: required
    commands:
      apply:
        run: kubectl apply -f required.yaml && kubectl get daemonsets
        prints: prometheus-daemonset 0 0 0
      label: |
        kubectl label nodes wn-01 disk=ssd-sata6
        kubectl label nodes wn-02 disk=ssd-nvme
      where:
        run: kubectl get pods -l name=prometheus -o wide
        prints: wn-02
        omits: [wn-01, wn-03]
    goals:
      - id: labelled
        kind: Node
        name: wn-01
        labels: disk=ssd-sata6
      - id: placed
        kind: Pod
        selector: name=prometheus
        nodes: wn-02

  - id: preferred
    prediction:
      answer: all
      probe: echo "[$(kubectl get pods -l name=prometheus -o jsonpath='{..nodeName}' | xargs -n1 | sort -u | xargs)]"
      choices:
        favourite: "[wn-01]"
        disks: "[wn-01 wn-02]"
        all: "[wn-01 wn-02 wn-03]"
    commands:
      headless:
        run: tail -n +2 preferred.yaml | kubectl apply -f -
        exit: 1
        prints: apiVersion not set
      apply: kubectl apply -f preferred.yaml
      where:
        run: |
          kubectl rollout status daemonset prometheus-daemonset
          kubectl get pods -l name=prometheus -o wide
        prints: [wn-01, wn-02, wn-03]
        omits: cp-01
    goals:
      - id: everywhere
        kind: Pod
        selector: name=prometheus
        count: 3
        status: Running

  - id: weight
    prediction:
      answer: nvme
      choices:
        sata: wn-01
        nvme: wn-02
        empty: wn-03
    commands:
      apply:
        run: kubectl apply -f weighted.yaml && kubectl get pod weighted -o wide
        prints: wn-02
    goals:
      - id: placed
        kind: Pod
        name: weighted
        status: Running
        nodes: wn-02

  - id: ignored
    commands:
      remove: kubectl label nodes wn-02 disk-
      second: "sed 's/name: weighted/name: weighted-2/' weighted.yaml | kubectl apply -f -"
      where:
        run: kubectl get pods weighted weighted-2 -o custom-columns=NAME:.metadata.name,NODE:.spec.nodeName
        prints: [weighted wn-02, weighted-2 wn-01]
    goals:
      - id: stays
        kind: Pod
        name: weighted
        nodes: wn-02
      - id: second
        kind: Pod
        name: weighted-2
        status: Running
        nodes: wn-01

  - id: zones
    commands:
      label: |
        kubectl label nodes wn-01 topology.kubernetes.io/zone=europa-nord
        kubectl label nodes wn-02 topology.kubernetes.io/zone=europa-west
        kubectl label nodes wn-03 topology.kubernetes.io/zone=europa-sued
      apply:
        run: kubectl apply -f shop.yaml && kubectl get pods -l app=shop -o wide
        prints: [wn-01, wn-02]
        omits: wn-03
    goals:
      - id: placed
        kind: Pod
        selector: app=shop
        count: 4
        status: Running
        nodes: [wn-01, wn-02]

  - id: task
    goals:
      - id: confined
        kind: Deployment
        name: archive
        allowed_nodes: [wn-01, wn-03]
      - id: running
        kind: Pod
        selector: app=archive
        count: 2
        status: Running
        nodes: [wn-01, wn-03]
    solution:
      - kubectl apply -f archive.yaml
      - |
        kubectl patch deployment archive -p '
        spec:
          template:
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                    - matchExpressions:
                      - {key: disk, operator: Exists}
                    - matchExpressions:
                      - {key: disktype, operator: Exists}'
    other_solution:
      - kubectl apply -f archive.yaml
      - kubectl patch deployment archive -p '{"spec":{"template":{"spec":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"disk","operator":"In","values":["ssd-sata6","ssd-nvme"]}]},{"matchExpressions":[{"key":"disktype","operator":"In","values":["ssd"]}]}]}}}}}}}'
    wrong:
      - id: both-keys
        run:
          - kubectl apply -f archive.yaml
          - kubectl patch deployment archive -p '{"spec":{"template":{"spec":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"disk","operator":"Exists"},{"key":"disktype","operator":"Exists"}]}]}}}}}}}'
        when:
          - kind: Deployment
            name: archive
            script: |
              kubectl -n default get pods -l app=archive | grep -q Pending || exit 1
              kubectl -n default get deployment archive -o jsonpath='{range .spec..nodeSelectorTerms[*]}{.matchExpressions[*].key}{"\n"}{end}' | grep -w disk | grep -qw disktype
      - id: no-rule
        run:
          - kubectl apply -f archive.yaml
        when:
          - {kind: Deployment, name: archive, allowed_nodes: [wn-01, wn-02, wn-03]}
