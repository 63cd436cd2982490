format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/workloads/controllers/deployment/

cluster:
  setup:
    - kubectl create deployment web --image=nginx:1.26 --replicas=4
    - kubectl rollout status deployment web

steps:
  - id: update
    prediction:
      answer: replaced
      probe: echo "$(kubectl get replicasets -o name | wc -l) ReplicaSets"
      choices: {kept: 1 ReplicaSets, replaced: 2 ReplicaSets}
    commands:
      before:
        run: kubectl get pods
        prints: 1/1 Running
      update: kubectl set image deployment web nginx=nginx:1.27
      after:
        run: kubectl rollout status deployment web && kubectl get pods
        prints: successfully rolled out
    goals:
      - id: updated
        kind: Pod
        selector: app=web
        count: 4
        status: Running
        fields: {".spec.containers[0].image": "nginx:1.27"}

  - id: replicasets
    commands:
      list:
        run: kubectl get replicasets -o wide
        prints: [0 0 0, 4 4 4, "nginx:1.26", "nginx:1.27"]
      pace:
        run: kubectl describe deployment web | grep Strategy
        prints: 25% max unavailable, 25% max surge

  - id: broken
    prediction:
      answer: stuck
      probe: kubectl get deployment web
      choices: {down: web 0/4, back: web 4/4, stuck: web 3/4}
    commands:
      update: kubectl set image deployment web nginx=nginx:1.277
      pods:
        run: sleep 30; kubectl get pods
        prints: [1/1 Running, ImagePull]
    goals:
      - id: stuck
        kind: Deployment
        name: web
        fields: {".spec.template.spec.containers[0].image": "nginx:1.277", .status.readyReplicas: 3}

  - id: undo
    commands:
      history: kubectl rollout history deployment web
      detail:
        run: kubectl rollout history deployment web --revision=2
        prints: "nginx:1.27"
      undo:
        run: kubectl rollout undo deployment web && kubectl rollout status deployment web
        prints: [rolled back, successfully rolled out]
      again:
        run: kubectl rollout history deployment web
        prints: 1 <none> 3 <none> 4 <none>
    goals:
      - id: mended
        kind: Deployment
        name: web
        fields: {.status.readyReplicas: 4, .status.updatedReplicas: 4}
        also:
          - {kind: Deployment, name: web, amounts: {'.metadata.annotations.deployment\.kubernetes\.io/revision': ">=4"}}

  - id: task
    goals:
      - id: back
        kind: Pod
        selector: app=web
        count: 4
        status: Running
        fields: {".spec.containers[0].image": "nginx:1.26"}
      - id: template
        kind: Deployment
        name: web
        fields: {".spec.template.spec.containers[0].image": "nginx:1.26"}
        also:
          - {kind: Deployment, name: web, amounts: {'.metadata.annotations.deployment\.kubernetes\.io/revision': ">1"}}
        throughout:
          - {kind: Deployment, name: web}
    solution:
      - kubectl rollout undo deployment web --to-revision=1
      - kubectl rollout status deployment web
    other_solution:
      - kubectl set image deployment web nginx=nginx:1.26
      - kubectl rollout status deployment web
    wrong:
      - id: undone
        run: kubectl rollout undo deployment web
        when:
          - kind: Deployment
            name: web
            fields: {".spec.template.spec.containers[0].image": "nginx:1.277"}
            amounts: {'.metadata.annotations.deployment\.kubernetes\.io/revision': ">=5"}
