format: 1
challenge: true
minutes: 8
docs: https://kubernetes.io/docs/concepts/workloads/controllers/replicaset/#non-template-pod-acquisitions

cluster:
  setup:
    - kubectl run debug --image=httpd:2.4 -l app=shop
    - kubectl apply -f shop.yaml

files:
  shop.yaml: |
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      name: shop
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: shop
      template:
        metadata:
          labels:
            app: shop
        spec:
          containers:
          - name: shop
            image: nginx:1.27

steps:
  - id: task
    goals:
      - id: three
        kind: Pod
        selector: app=shop
        count: 3
        status: Running
        owner: ReplicaSet
        fields: {".spec.containers[0].image": "nginx:1.27", ".spec.containers[0].name": shop}
      - {id: free, kind: Pod, name: debug, status: Running, owner: none, fields: {".spec.containers[0].image": "httpd:2.4"}}
      - id: kept
        throughout:
          - {kind: Pod, name: debug}
    solution: kubectl label pod debug app=debug --overwrite
    other_solution: [kubectl delete replicaset shop --cascade=orphan, kubectl label pod debug app-, kubectl apply -f shop.yaml]
    wrong:
      - id: scaled
        run: kubectl scale replicaset shop --replicas=4
        when:
          - {kind: ReplicaSet, name: shop, fields: {.spec.replicas: 4}}
          - {kind: Pod, name: debug, owner: ReplicaSet}
          - {kind: Pod, selector: app=shop, at_least: 3, at_most: 3, status: Running, fields: {".spec.containers[0].image": "nginx:1.27"}}
      - id: deleted
        run: kubectl delete pod debug
        when:
          - {kind: Pod, name: debug, count: 0}
          - {kind: Pod, selector: app=shop, count: 3, status: Running, owner: ReplicaSet, fields: {".spec.containers[0].image": "nginx:1.27"}}
