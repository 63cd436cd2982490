format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/#inter-pod-affinity-and-anti-affinity

cluster:
  nodes: [cp-01, wn-01, wn-02, wn-03]
  setup:
    - kubectl label nodes wn-02 disktype=ssd

files:
  web-server.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web-server
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: web-server
      template:
        metadata:
          labels:
            app: web-server
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchExpressions:
                  - key: app
                    operator: In
                    values: [database]
          containers:
          - name: web
            image: nginx:1.27
  database.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: database
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: database
      template:
        metadata:
          labels:
            app: database
        spec:
          nodeSelector:
            disktype: ssd
          containers:
          - name: redis
            image: redis:7.4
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
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: topology.kubernetes.io/zone
                labelSelector:
                  matchExpressions:
                  - key: app
                    operator: In
                    values: [web-server]
          containers:
          - name: web
            image: nginx:1.27
  cache.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cache
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: cache
      template:
        metadata:
          labels:
            app: cache
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchExpressions:
                  - key: app
                    operator: In
                    values: [cache]
          containers:
          - name: cache
            image: memcached:1.6
  proxy.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: proxy
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: proxy
      template:
        metadata:
          labels:
            app: proxy
        spec:
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                podAffinityTerm:
                  topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels:
                      app: proxy
          containers:
          - name: web
            image: nginx:1.27
  backup.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: backup
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: backup
      template:
        metadata:
          labels:
            app: backup
        spec:
          containers:
          - name: web
            image: nginx:1.27

steps:
  - id: wait
    prediction:
      answer: wait
      probe: kubectl get pods -l app=web-server
      choices:
        start: Running
        wait: Pending
    commands:
      apply:
        run: kubectl apply -f web-server.yaml && kubectl get pods
        prints: Pending
        omits: [Running, ContainerCreating]
      why:
        run: kubectl describe pods -l app=web-server | grep FailedScheduling | tail -n 1
        prints: 3 node(s) didn't match pod affinity rules
    goals:
      - id: created
        kind: Pod
        selector: app=web-server
        count: 3

  - id: join
    commands:
      apply: kubectl apply -f database.yaml
      where:
        run: kubectl rollout status deployment web-server && kubectl get pods -o wide
        prints: wn-02
        omits: [wn-01, wn-03, Pending]
    goals:
      - id: together
        kind: Pod
        selector: app=web-server
        count: 3
        status: Running
        beside: app=database

  - id: ignored
    commands:
      delete: kubectl delete deployment database && sleep 5
      scale:
        run: kubectl scale deployment web-server --replicas=4 && kubectl get pods -o wide
        prints: [Running, Pending]
      restore: kubectl apply -f database.yaml
    goals:
      - id: together
        kind: Pod
        selector: app=web-server
        count: 4
        status: Running
        beside: app=database

  - id: operators
    commands:
      numeric:
        run: "sed 's/operator: In/operator: Gt/' web-server.yaml | kubectl apply -f -"
        exit: 1
        prints: 'Invalid value: "Gt": not a valid selector operator'

  - id: zones
    commands:
      label: |
        kubectl label nodes wn-01 wn-02 topology.kubernetes.io/zone=europa-nord
        kubectl label nodes wn-03 topology.kubernetes.io/zone=europa-west
      apply:
        run: kubectl apply -f report.yaml && kubectl get pods -l app=report -o wide
        prints: [wn-01, wn-02]
        omits: wn-03
    goals:
      - id: placed
        kind: Pod
        selector: app=report
        count: 4
        status: Running
        nodes: [wn-01, wn-02]

  - id: apart
    prediction:
      answer: three
      probe: kubectl get deployment cache
      choices:
        three: 3/4
        four: 4/4
        none: 0/4
    commands:
      apply:
        run: kubectl apply -f cache.yaml && kubectl get pods -l app=cache -o wide
        prints: [wn-01, wn-02, wn-03, Pending]
      why:
        run: kubectl describe pods -l app=cache | grep FailedScheduling
        prints: 3 node(s) didn't match pod anti-affinity rules
    goals:
      - id: three
        kind: Deployment
        name: cache
        fields:
          .status.readyReplicas: 3

  - id: soft
    commands:
      apply:
        run: kubectl apply -f proxy.yaml && kubectl get pods -l app=proxy -o wide
        prints: [wn-01, wn-02, wn-03]
        omits: Pending
    goals:
      - id: running
        kind: Pod
        selector: app=proxy
        count: 4
        status: Running

  - id: task
    goals:
      - id: database
        kind: Pod
        selector: app=database
        nodes: [wn-01, wn-02]
      - id: away
        kind: Pod
        selector: app=backup
        count: 3
        status: Running
        nodes: wn-03
        after_recreating: true
      - id: firm
        kind: Deployment
        name: backup
        script: |
          { kubectl cordon wn-03; kubectl -n default delete pods -l app=backup --force; } >/dev/null 2>&1
          ! kubectl -n default get pods -l app=backup -o jsonpath='{..nodeName}' | grep -q 'wn-0[12]'
    solution:
      - kubectl apply -f backup.yaml
      - |
        kubectl patch deployment backup -p '
        spec:
          template:
            spec:
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: topology.kubernetes.io/zone
                    labelSelector:
                      matchLabels:
                        app: database'
    other_solution:
      - kubectl apply -f backup.yaml
      - kubectl patch deployment backup -p '{"spec":{"template":{"spec":{"nodeSelector":{"topology.kubernetes.io/zone":"europa-west"}}}}}'
    wrong:
      - id: same-zone
        run:
          - kubectl apply -f backup.yaml
          - kubectl patch deployment backup -p '{"spec":{"template":{"spec":{"affinity":{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"topologyKey":"kubernetes.io/hostname","labelSelector":{"matchLabels":{"app":"database"}}}]}}}}}}'
        when:
          - kind: Deployment
            name: backup
            fields:
              .spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey: kubernetes.io/hostname
            script: kubectl -n default get deployment backup -o jsonpath='{.spec..podAntiAffinity..labelSelector}' | grep -q database
