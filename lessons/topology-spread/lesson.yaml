format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/

cluster:
  nodes: [controlplane, node01, node02, node03]
  setup:
    - kubectl label nodes node01 node02 topology.kubernetes.io/zone=east
    - kubectl label nodes node03 topology.kubernetes.io/zone=west
    - kubectl label nodes node01 rack=a
    - kubectl label nodes node02 node03 rack=b

files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 6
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
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: topology.kubernetes.io/zone
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels:
                app: web
  blog.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: blog
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: blog
      template:
        metadata:
          labels:
            app: blog
        spec:
          containers:
          - name: blog
            image: nginx:1.27
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: topology.kubernetes.io/zone
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels:
                app: blog
  api.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: api
    spec:
      replicas: 6
      selector:
        matchLabels:
          app: api
      template:
        metadata:
          labels:
            app: api
        spec:
          containers:
          - name: api
            image: nginx:1.27

steps:
  - id: domains
    commands:
      zones:
        run: kubectl get nodes -L topology.kubernetes.io/zone
        prints: [east, west]

  - id: skew
    prediction:
      answer: three
      probe: echo "$(kubectl get pods --field-selector spec.nodeName=node03 -o name | wc -l) pods"
      choices: {one: 1 pods, two: 2 pods, three: 3 pods}
    commands:
      apply: kubectl apply -f web.yaml
      pods: kubectl rollout status deployment web && kubectl get pods -o wide
    goals:
      - {id: runs, kind: Pod, selector: app=web, count: 6, status: Running}

  - id: hard
    prediction:
      answer: one
      probe: kubectl get deployment web
      choices: {both: web 8/8, one: web 7/8, none: web 6/8}
    commands:
      close: kubectl cordon node03
      scale: kubectl scale deployment web --replicas=8
      why:
        run: kubectl events --types=Warning
        prints: 2 node(s) didn't match pod topology spread constraints
    goals:
      - {id: waits, kind: Deployment, name: web, fields: {.status.replicas: 8, .status.readyReplicas: 7}}

  - id: soft
    prediction:
      answer: stay
      probe: echo "$(kubectl get pods -l app=blog --field-selector spec.nodeName=node03 -o name | wc -l) pods"
      choices: {stay: 0 pods, move: 2 pods}
    commands:
      apply: kubectl apply -f blog.yaml && kubectl rollout status deployment blog
      open: kubectl uncordon node03
      pods:
        run: kubectl get pods -l app=blog -o wide
        omits: node03
    goals:
      - {id: blog, kind: Pod, selector: app=blog, count: 4, status: Running}
      - {id: web, kind: Pod, selector: app=web, count: 8, status: Running}

  - id: task
    goals:
      - id: rule
        kind: Deployment
        name: api
        spread: {rack: 1}
      - id: even
        kind: Pod
        selector: app=api
        count: 6
        status: Running
        also:
          - {kind: Deployment, name: api, per_domain: {rack: 3}}
        after_recreating: true
    solution:
      - |
        cat >> api.yaml <<EOF
              topologySpreadConstraints:
              - maxSkew: 1
                topologyKey: rack
                whenUnsatisfiable: DoNotSchedule
                labelSelector:
                  matchLabels:
                    app: api
        EOF
      - kubectl apply -f api.yaml
    other_solution:
      - "sed 's/web/api/; s/topologyKey:.*/topologyKey: rack\\n        matchLabelKeys: [pod-template-hash]/' web.yaml | kubectl apply -f -"
    wrong:
      - id: selector
        run: "{ cat api.yaml; tail -n 7 web.yaml | sed 's/topologyKey:.*/topologyKey: rack/'; } | kubectl apply -f -"
        when:
          - kind: Deployment
            name: api
            fields: {".spec.template.spec.topologySpreadConstraints[0].labelSelector.matchLabels.app": web}
      - id: zone
        run: sed s/web/api/ web.yaml | kubectl apply -f -
        when:
          - kind: Deployment
            name: api
            fields: {".spec.template.spec.topologySpreadConstraints[*].topologyKey": topology.kubernetes.io/zone}
