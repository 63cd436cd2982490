format: 1
minutes: 10
docs: https://kubernetes.io/docs/tasks/configure-pod-container/assign-pods-nodes/

cluster:
  nodes: [master, worker1, worker2]

files:
  test-nodesel-pod1.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: super-heavy-pod
    spec:
      nodeSelector:
        computer: supercomputer
      containers:
      - name: web
        image: nginx:1.27
  test-nodesel-pod.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: super-super-heavy-pod
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: computer
                operator: NotIn
                values: [ddongcomputer]
      containers:
      - name: web
        image: nginx:1.27
  normal-pod.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: normal-pod
    spec:
      nodeSelector:
        computer: normalcomputer
      containers:
      - name: web
        image: nginx:1.27
  trainer.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: trainer
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: trainer
      template:
        metadata:
          labels:
            app: trainer
        spec:
          containers:
          - name: trainer
            image: nginx:1.27

steps:
  - id: label
    commands:
      fast: kubectl label nodes worker1 computer=supercomputer
      slow: kubectl label nodes worker2 computer=ddongcomputer
      all:
        run: kubectl get nodes --show-labels
        prints: [computer=supercomputer, kubernetes.io/hostname=worker1]
      column:
        run: kubectl get nodes -L computer
        prints: [COMPUTER, supercomputer, ddongcomputer]
    goals:
      - id: fast
        kind: Node
        name: worker1
        labels: computer=supercomputer
      - id: slow
        kind: Node
        name: worker2
        labels: computer=ddongcomputer

  - id: selector
    commands:
      create: kubectl create -f test-nodesel-pod1.yaml
      where:
        run: kubectl get pods -o wide
        prints: worker1
    goals:
      - id: placed
        kind: Pod
        name: super-heavy-pod
        nodes: worker1

  - id: swap
    commands:
      swap: |
        kubectl label node worker1 computer=ddongcomputer --overwrite
        kubectl label node worker2 computer=supercomputer --overwrite
      stays:
        run: kubectl get pods -o wide
        prints: worker1
      again:
        run: |
          kubectl delete pod super-heavy-pod
          kubectl create -f test-nodesel-pod1.yaml
          kubectl get pods -o wide
        prints: worker2
      back: |
        kubectl label node worker1 computer=supercomputer --overwrite
        kubectl label node worker2 computer=ddongcomputer --overwrite
    goals:
      - id: moved
        kind: Pod
        name: super-heavy-pod
        nodes: worker2
      - id: restored
        kind: Node
        name: worker1
        labels: computer=supercomputer

  - id: not-in
    commands:
      create: kubectl create -f test-nodesel-pod.yaml
      where:
        run: kubectl get pod super-super-heavy-pod -o wide
        prints: worker1
    goals:
      - id: placed
        kind: Pod
        name: super-super-heavy-pod
        status: Running
        nodes: worker1

  - id: no-match
    prediction:
      answer: waits
      choices:
        refused: Error from server
        anywhere: normal-pod 0/1 ContainerCreating
        waits: normal-pod 0/1 Pending
    commands:
      create:
        run: kubectl create -f normal-pod.yaml
        prints: pod/normal-pod created
      where:
        run: kubectl get pods -o wide
        prints: normal-pod 0/1 Pending
      why:
        run: kubectl describe pod normal-pod | grep FailedScheduling
        prints: [1 node(s) had untolerated taint(s), 2 node(s) didn't match Pod's node affinity/selector]
      relabel: kubectl label node worker1 computer=normalcomputer --overwrite
    goals:
      - id: placed
        kind: Pod
        name: normal-pod
        status: Running
        nodes: worker1

  - id: remove
    prediction:
      answer: yes
      probe: kubectl get pod super-super-heavy-pod
      choices:
        yes: Running
        no: Pending
    commands:
      remove:
        run: kubectl label node worker1 computer-
        prints: node/worker1 unlabeled
      again:
        run: |
          kubectl delete pod super-super-heavy-pod
          kubectl create -f test-nodesel-pod.yaml
          kubectl get pod super-super-heavy-pod -o wide
        prints: worker1
    goals:
      - id: removed
        kind: Node
        name: worker1
        labels: "!computer"
      - id: placed
        kind: Pod
        name: super-super-heavy-pod
        status: Running
        nodes: worker1

  - id: task
    goals:
      - id: labelled
        kind: Node
        name: worker2
        labels: gpu=nvidia
      - id: confined
        kind: Deployment
        name: trainer
        allowed_nodes: worker2
      - id: running
        kind: Pod
        selector: app=trainer
        count: 3
        status: Running
        nodes: worker2
    solution:
      - kubectl label node worker2 gpu=nvidia
      - kubectl apply -f trainer.yaml
      - |
        kubectl patch deployment trainer -p '
        spec:
          template:
            spec:
              nodeSelector:
                gpu: nvidia'
    other_solution:
      - kubectl label node worker2 gpu=nvidia
      - kubectl apply -f trainer.yaml
      - kubectl patch deployment trainer -p '{"spec":{"template":{"spec":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"gpu","operator":"Exists"}]}]}}}}}}}'
    wrong:
      - id: no-rule
        run:
          - kubectl label node worker2 gpu=nvidia
          - kubectl apply -f trainer.yaml
        when:
          - {kind: Deployment, name: trainer, allowed_nodes: [worker1, worker2]}
      - id: no-label
        run:
          - kubectl apply -f trainer.yaml
          - kubectl patch deployment trainer -p '{"spec":{"template":{"spec":{"nodeSelector":{"gpu":"nvidia"}}}}}'
        when:
          - {kind: Deployment, name: trainer, fields: {.spec.template.spec.nodeSelector.gpu: nvidia}}
          - {kind: Node, selector: gpu=nvidia, count: 0}
