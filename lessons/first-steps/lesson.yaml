format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/overview/

steps:
  - id: cluster
    commands:
      nodes:
        run: kubectl get nodes
        prints: [controlplane Ready, node01 Ready, node02 Ready]

  - id: pod
    commands:
      run:
        run: kubectl run hello --image=nginx:1.27
        prints: pod/hello created
      pods:
        run: kubectl wait --for=condition=Ready pod/hello && kubectl get pods -o wide
        prints: hello 1/1 Running
      why:
        run: why pod hello
        prints: [controlplane, node01, node02]
    goals:
      - {id: runs, kind: Pod, name: hello, status: Running}

  - id: delete
    prediction:
      answer: gone
      probe: kubectl get pod hello
      choices: {back: Running, stopped: Completed, gone: NotFound}
    commands:
      delete: kubectl delete pod hello
      pods:
        run: kubectl get pods
        prints: No resources found

  - id: deployment
    prediction:
      answer: new
      probe: |
        echo "$(kubectl get pods -l app=web -o name | wc -l) now, $(kubectl get events --field-selector reason=SuccessfulCreate -o name | wc -l) ever"
      choices: {gone: 0 now, new: "3 now, 6 ever", same: "3 now, 3 ever"}
    commands:
      create: kubectl create deployment web --image=nginx:1.27 --replicas=3
      before:
        run: kubectl rollout status deployment web && kubectl get pods
        prints: 1/1 Running
      delete: kubectl delete pods --all
      after:
        run: kubectl get pods
        prints: web-
    goals:
      - {id: runs, kind: Deployment, name: web, fields: {.status.readyReplicas: 3}}

  - id: preview
    commands:
      scale:
        run: kubectl scale deployment web --replicas=5
        prints: scaled
    goals:
      - {id: five, kind: Deployment, name: web, fields: {.spec.replicas: 5}}

  - id: task
    goals:
      - id: cache
        kind: Deployment
        name: cache
        fields: {".spec.template.spec.containers[0].image": "redis:7.4", .status.readyReplicas: 2, .status.updatedReplicas: 2}
      - {id: web, kind: Deployment, name: web, fields: {.spec.replicas: 1, .status.readyReplicas: 1}}
    solution:
      - kubectl create deployment cache --image=redis:7.4 --replicas=2
      - kubectl scale deployment web --replicas=1
    other_solution:
      - kubectl create deployment cache --image=redis:7.4
      - kubectl scale deployment cache --replicas=2
      - kubectl delete deployment web
      - kubectl create deployment web --image=nginx:1.27
    wrong:
      - id: bare
        run: kubectl run cache --image=redis:7.4
        when:
          - {kind: Pod, name: cache}
          - {kind: Deployment, name: cache, count: 0}
      - id: one
        run: kubectl create deployment cache --image=redis:7.4
        when:
          - {kind: Deployment, name: cache, fields: {.spec.replicas: 1}}
