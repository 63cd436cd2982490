format: 1
challenge: true
fixes: false
minutes: 8
docs: https://kubernetes.io/docs/tasks/administer-cluster/safely-drain-node/

cluster:
  nodes: [controlplane, node01, node02, node03]
  setup:
    - kubectl label nodes node01 node02 disk=ssd
    - kubectl label node node03 disk=hdd
    - kubectl apply -f cache.yaml

files:
  cache.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cache
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: cache
      template:
        metadata:
          labels:
            app: cache
        spec:
          containers:
          - name: cache
            image: redis:7
          nodeSelector:
            kubernetes.io/hostname: node01

steps:
  - id: task
    goals:
      - id: survives
        kind: Pod
        selector: app=cache
        count: 2
        status: Running
        after_draining: [node01, node02]
      - id: ssd
        kind: Deployment
        name: cache
        allowed_nodes: [node01, node02]
    solution:
      - "sed -i 's|kubernetes.io/hostname: node01|disk: ssd|' cache.yaml"
      - kubectl apply -f cache.yaml
    other_solution: |
      kubectl patch deployment cache -p '{"spec":{"template":{"spec":{"nodeSelector":null,"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"disk","operator":"NotIn","values":["hdd"]}]}]}}}}}}}'
    wrong:
      - id: anywhere
        run: |
          kubectl patch deployment cache -p '{"spec":{"template":{"spec":{"nodeSelector":null}}}}'
        when:
          - {kind: Deployment, name: cache, allowed_nodes: [node01, node02, node03]}
          - {kind: Pod, selector: app=cache, status: Running}
      - id: merged
        run: |
          kubectl patch deployment cache -p '{"spec":{"template":{"spec":{"nodeSelector":{"disk":"ssd"}}}}}'
        when:
          - kind: Deployment
            name: cache
            allowed_nodes: node01
            fields:
              .spec.template.spec.nodeSelector.disk: ssd
              .spec.template.spec.nodeSelector.kubernetes\.io/hostname: node01
