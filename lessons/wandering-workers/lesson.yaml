format: 1
challenge: true
fixes: false
minutes: 8
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/taint-and-toleration/

cluster:
  setup:
    - kubectl taint node node01 pool=batch:NoSchedule
    - kubectl apply -f crunch.yaml

files:
  crunch.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: crunch
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: crunch
      template:
        metadata:
          labels:
            app: crunch
        spec:
          containers:
          - name: crunch
            image: nginx:1.27
          tolerations:
          - key: pool
            value: batch
            effect: NoSchedule

steps:
  - id: task
    goals:
      - id: runs
        kind: Pod
        selector: app=crunch
        count: 4
        status: Running
        nodes: node01
        also:
          - {kind: Deployment, name: crunch, allowed_nodes: node01}
      - {id: reserved, kind: Node, name: node01, taints: "pool=batch:NoSchedule"}
      - {id: open, kind: Node, name: node02, no_taints: "*"}
    solution:
      - kubectl label node node01 pool=batch
      - |
        kubectl patch deployment crunch -p '{"spec":{"template":{"spec":{"nodeSelector":{"pool":"batch"}}}}}'
    other_solution: |
      kubectl patch deployment crunch -p '{"spec":{"template":{"spec":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"kubernetes.io/hostname","operator":"In","values":["node01"]}]}]}}}}}}}'
    wrong:
      - id: unlabelled
        run: |
          kubectl patch deployment crunch -p '{"spec":{"template":{"spec":{"nodeSelector":{"pool":"batch"}}}}}'
        when:
          - {kind: Deployment, name: crunch, fields: {.spec.template.spec.nodeSelector.pool: batch}}
          - {kind: Node, selector: pool=batch, count: 0}
      - id: herded
        run: [kubectl cordon node02, kubectl delete pods -l app=crunch, kubectl uncordon node02]
        when:
          - {kind: Pod, selector: app=crunch, nodes: node01}
          - {kind: Deployment, name: crunch, allowed_nodes: [node01, node02]}
