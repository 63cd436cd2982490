format: 1
challenge: true
fixes: false
minutes: 10
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/topology-spread-constraints/

cluster:
  setup: kubectl apply -f tiles.yaml

files:
  tiles.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: tiles
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: tiles
      template:
        metadata:
          labels:
            app: tiles
        spec:
          containers:
          - name: tiles
            image: nginx:1.27
          topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
            labelSelector:
              matchLabels:
                app: tiles

steps:
  - id: task
    goals:
      - id: runs
        kind: Pod
        selector: app=tiles
        count: 4
        status: Running
        nodes: [node01, node02]
        also:
          - {kind: Deployment, name: tiles, allowed_nodes: [node01, node02]}
        after_recreating: true
      - {id: strict, kind: Deployment, name: tiles, spread: {kubernetes.io/hostname: 1}}
      - {id: closed, kind: Node, name: controlplane, taints: node-role.kubernetes.io/control-plane}
    solution:
      - "sed -i 's/maxSkew: 1/maxSkew: 1\\n        nodeTaintsPolicy: Honor/' tiles.yaml"
      - kubectl apply -f tiles.yaml
    other_solution:
      - kubectl label nodes node01 node02 pool=web
      - |
        kubectl patch deployment tiles -p '{"spec":{"template":{"spec":{"nodeSelector":{"pool":"web"}}}}}'
    wrong:
      - id: untainted
        run: kubectl taint node controlplane node-role.kubernetes.io/control-plane-
        when:
          - {kind: Node, name: controlplane, no_taints: node-role.kubernetes.io/control-plane}
          - {kind: Pod, selector: app=tiles, at_least: 1, nodes: controlplane}
      - id: softened
        run: sed s/DoNotSchedule/ScheduleAnyway/ tiles.yaml | kubectl apply -f -
        when:
          - kind: Deployment
            name: tiles
            fields: {".spec.template.spec.topologySpreadConstraints[0].whenUnsatisfiable": ScheduleAnyway}
