format: 1
minutes: 10
docs: https://kubernetes.io/docs/tasks/administer-cluster/safely-drain-node/

cluster:
  setup:
    - kubectl create deployment web --image=nginx:1.27 --replicas=4
    - kubectl rollout status deployment web
    - kubectl run scratch --image=nginx:1.27 --overrides='{"spec":{"nodeName":"node01"}}'

files:
  budget.yaml: |
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: web
    spec:
      minAvailable: 4
      selector:
        matchLabels:
          app: web

steps:
  - id: cordon
    commands:
      cordon: kubectl cordon node01
      nodes:
        run: kubectl get nodes
        prints: node01 Ready,SchedulingDisabled
      pods:
        run: kubectl get pods -o wide
        prints: [node01, node02]
    goals:
      - {id: closed, kind: Node, name: node01, taints: node.kubernetes.io/unschedulable}

  - id: drain
    prediction:
      answer: gone
      probe: kubectl get pod scratch -o wide
      choices: {moves: node02, gone: NotFound, stays: node01}
    commands:
      refused:
        run: kubectl drain node01
        exit: 1
        prints: [--ignore-daemonsets, --force, default/scratch]
      drain:
        run: kubectl drain node01 --ignore-daemonsets --force
        prints: node/node01 drained
      pods:
        run: kubectl get pods -o wide
        omits: [node01, scratch]
    goals:
      - {id: moved, kind: Pod, selector: app=web, count: 4, status: Running, nodes: node02}

  - id: uncordon
    prediction:
      answer: stay
      probe: echo "$(kubectl get pods --field-selector spec.nodeName=node01 -o name | wc -l) pods"
      choices: {stay: 0 pods, back: 2 pods}
    commands:
      uncordon: kubectl uncordon node01
      pods:
        run: kubectl get pods -o wide
        omits: node01

  - id: budget
    prediction:
      answer: none
      probe: echo "$(kubectl get pods --field-selector spec.nodeName=node02 -o name | wc -l) pods"
      choices: {slowly: 0 pods, one: 3 pods, none: 4 pods}
    commands:
      apply: kubectl apply -f budget.yaml
      drain:
        run: kubectl drain node02 --ignore-daemonsets --timeout=10s
        exit: 1
        prints: would violate the pod's disruption budget
      budget:
        run: kubectl get pdb
        prints: web 4 N/A 0
    goals:
      - {id: exists, kind: PodDisruptionBudget, name: web}

  - id: task
    goals:
      - id: budget
        kind: PodDisruptionBudget
        at_least: 1
        amounts: {.status.desiredHealthy: ">=3", .status.disruptionsAllowed: ">=1"}
      - {id: moved, kind: Pod, selector: app=web, status: Running, nodes: node01}
      - {id: closed, kind: Node, name: node02, taints: node.kubernetes.io/unschedulable}
      - id: served
        throughout:
          - {kind: Pod, selector: app=web, ready: true, at_least: 3}
    solution:
      - "sed -i 's/minAvailable: 4/minAvailable: 3/' budget.yaml"
      - kubectl apply -f budget.yaml
      - kubectl drain node02 --ignore-daemonsets
    other_solution:
      - kubectl delete pdb web
      - kubectl create pdb gentle --selector=app=web --max-unavailable=1
      - kubectl drain node02 --ignore-daemonsets
    wrong:
      - id: deleted
        run: [kubectl delete pdb web, kubectl drain node02 --ignore-daemonsets]
        when:
          - {kind: PodDisruptionBudget, count: 0}
      - id: bypassed
        run: kubectl delete pods -l app=web
        when:
          - {kind: Pod, selector: app=web, count: 4, nodes: node01}
          - {kind: PodDisruptionBudget, fields: {.status.desiredHealthy: 4}}
