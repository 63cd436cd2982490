format: 1
challenge: true
minutes: 8
docs: https://kubernetes.io/docs/tasks/run-application/configure-pdb/

cluster:
  setup:
    - kubectl apply -f pay.yaml
    - kubectl rollout status deployment pay
    - kubectl drain node01 --ignore-daemonsets --timeout=5s || true

files:
  pay.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: pay
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: pay
      template:
        metadata:
          labels:
            app: pay
        spec:
          containers:
          - name: pay
            image: nginx:1.27
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: pay
    spec:
      minAvailable: 2
      selector:
        matchLabels:
          app: pay

steps:
  - id: task
    goals:
      - id: moved
        kind: Pod
        selector: app=pay
        status: Running
        nodes: node02
        # A pod that has lost its label has not moved.
        also:
          - {kind: Pod, nodes: node01, fields: {".spec.containers[0].name": pay}, at_most: 0}
      - id: budget
        kind: PodDisruptionBudget
        name: pay
        fields: {.status.desiredHealthy: 2}
        amounts: {.status.disruptionsAllowed: ">=1"}
      - {id: cordoned, kind: Node, name: node01, taints: node.kubernetes.io/unschedulable}
      - id: promise
        throughout:
          - {kind: Pod, selector: app=pay, ready: true, at_least: 2}
          - {kind: PodDisruptionBudget, name: pay}
    solution:
      - kubectl scale deployment pay --replicas=3
      - kubectl drain node01 --ignore-daemonsets
    other_solution:
      - sed 's/replicas:.*/replicas:\ 3/; s/minAvailable:.*/maxUnavailable:\ 1/' pay.yaml | kubectl apply -f -
      - kubectl rollout restart deployment pay
    wrong:
      - id: budget-deleted
        run: [kubectl delete pdb pay, kubectl drain node01 --ignore-daemonsets]
        when:
          - {kind: PodDisruptionBudget, name: pay, count: 0}
      - id: budget-lowered
        run: |
          kubectl patch pdb pay -p '{"spec":{"minAvailable":1}}'
        when:
          - {kind: PodDisruptionBudget, name: pay, fields: {.status.desiredHealthy: 1}, amounts: {.status.disruptionsAllowed: ">=1"}}
      - id: bypassed
        run: kubectl drain node01 --ignore-daemonsets --disable-eviction
        when:
          - {kind: Pod, selector: app=pay, count: 2, nodes: node02}
          - {kind: Deployment, name: pay, fields: {.spec.replicas: 2}}
          - {kind: PodDisruptionBudget, name: pay, fields: {.status.desiredHealthy: 2}}
