format: 1
challenge: true
fixes: false
minutes: 10
docs: https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#rolling-update-deployment

cluster:
  setup:
    - sed s/1.28/1.27/ edge.yaml | kubectl apply -f -
    - kubectl rollout status deployment edge
    - kubectl apply -f edge.yaml

files:
  edge.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: edge
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: edge
      template:
        metadata:
          labels:
            app: edge
        spec:
          containers:
          - name: edge
            image: nginx:1.28
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app: edge

steps:
  - id: task
    goals:
      - id: updated
        kind: Pod
        selector: app=edge
        count: 2
        status: Running
        fields: {".spec.containers[0].image": "nginx:1.28"}
      - {id: apart, kind: Deployment, name: edge, apart: kubernetes.io/hostname}
      - id: next
        kind: Deployment
        name: edge
        script: |
          kubectl -n default rollout restart deployment edge >/dev/null 2>&1 || exit 1
          kubectl -n default rollout status deployment edge --timeout=1m >/dev/null
    solution: |
      kubectl patch deployment edge -p '{"spec":{"strategy":{"rollingUpdate":{"maxSurge":0,"maxUnavailable":1}}}}'
    other_solution: |
      kubectl patch deployment edge -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
    fair: new-nodes
    wrong:
      - id: rule-removed
        run: |
          kubectl patch deployment edge -p '{"spec":{"template":{"spec":{"affinity":null}}}}'
        when:
          - kind: Deployment
            name: edge
            fields: {.spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution: ""}
      - id: by-hand
        run: [kubectl delete deployment edge, kubectl apply -f edge.yaml]
        when:
          - {kind: Pod, selector: app=edge, count: 2, status: Running, fields: {".spec.containers[0].image": "nginx:1.28"}}
          - kind: Deployment
            name: edge
            apart: kubernetes.io/hostname
            allowed_nodes: [node01, node02]
            fields: {.spec.strategy.rollingUpdate.maxUnavailable: 25%, .spec.strategy.rollingUpdate.maxSurge: 25%}
