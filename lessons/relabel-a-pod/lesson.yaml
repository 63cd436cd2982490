format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/workloads/controllers/replicaset/

cluster:
  nodes: [minikube]
  setup:
    - kubectl create deployment hello-node --image=registry.k8s.io/echoserver:1.4
    - kubectl create deployment kubernetes-bootcamp --image=gcr.io/google-samples/kubernetes-bootcamp:v1 --replicas=2
    - chmod +x get-pod-labels

files:
  get-pod-labels: |
    #!/bin/sh
    kubectl describe pods |
      sed -n '/^Name:/p; /^Labels:/,/^Annotations:/p' |
      grep -v '^Annotations:'

steps:
  - id: look
    commands:
      version:
        run: minikube version; kubectl version
        prints: "Server Version: v1.34"
      pods:
        run: kubectl get pods --show-labels
        prints: [app=hello-node, app=kubernetes-bootcamp, pod-template-hash=]

  - id: add
    commands:
      label:
        run: kubectl label pods -l app=kubernetes-bootcamp kb=true
        prints: labeled
      show:
        run: ./get-pod-labels
        prints: "Labels: app=kubernetes-bootcamp kb=true"
    goals:
      - id: labelled
        kind: Pod
        selector: app=kubernetes-bootcamp
        labels: kb=true

  - id: overwrite
    prediction:
      answer: four
      probe: echo "count=$(kubectl get pods --no-headers | wc -l)"
      choices:
        two: count=2
        three: count=3
        four: count=4
    commands:
      pick:
        run: |
          POD_NAME=$(kubectl get pods -l kb=true -o jsonpath='{.items[0].metadata.name}')
          echo $POD_NAME
        prints: kubernetes-bootcamp-
      refused:
        run: kubectl label pod $POD_NAME app=v1
        exit: 1
        prints: --overwrite is false
      overwrite: kubectl label pod $POD_NAME app=v1 --overwrite
      pods:
        run: kubectl get pods --show-labels
        prints: ["app=v1,kb=true", "app=kubernetes-bootcamp,kb=true", "app=kubernetes-bootcamp,pod-template-hash"]
    goals:
      - id: relabelled
        kind: Pod
        selector: app=v1
      - id: replaced
        kind: Pod
        selector: app=kubernetes-bootcamp
        count: 2

  - id: why
    commands:
      selector:
        run: kubectl describe replicaset -l app=kubernetes-bootcamp | grep -E '^(Selector|Replicas):'
        prints: ["Selector: app=kubernetes-bootcamp,pod-template-hash=", 2 current / 2 desired]
      owners:
        run: kubectl get pods -o custom-columns='NAME:.metadata.name,APP:.metadata.labels.app,OWNER:.metadata.ownerReferences[0].name'
        prints: v1 <none>

  - id: bare
    commands:
      create: |
        kubectl apply -f - <<EOF
        apiVersion: v1
        kind: Pod
        metadata:
          name: nginx
        spec:
          containers:
          - name: web
            image: nginx:1.27
        EOF
      label: kubectl label pod nginx app=nginx
      overwrite: kubectl label pod nginx app=my-nginx --overwrite
      alias: alias kg='kubectl get'
      pods:
        run: kg pods --show-labels
        prints: app=my-nginx
        omits: app=nginx
    goals:
      - id: relabelled
        kind: Pod
        name: nginx
        labels: app=my-nginx

  - id: adopt
    prediction:
      answer: deletes
      probe: echo "count=$(kubectl get pods -l app=kubernetes-bootcamp --no-headers | wc -l)"
      choices:
        deletes: count=2
        ignores: count=3
    commands:
      restore: kubectl label pods -l app=v1 app=kubernetes-bootcamp --overwrite
      pods:
        run: sleep 35; kubectl get pods -l app=kubernetes-bootcamp --show-labels
        prints: kb=true
        omits: Terminating
    goals:
      - id: back
        kind: Pod
        selector: kb=true
        labels: app=kubernetes-bootcamp
      - id: two
        kind: Pod
        selector: app=kubernetes-bootcamp
        count: 2

  - id: task
    goals:
      - id: isolated
        kind: Pod
        selector: debug=true
        at_least: 1
        status: Running
        owner: none
        fields:
          .spec.containers[0].image: registry.k8s.io/echoserver:1.4
        script: |
          kubectl -n default get pods -l debug=true -o jsonpath='{range .items[*]}{.metadata.generateName}{.metadata.ownerReferences}{"\n"}{end}' |
            grep -qx 'hello-node-[a-z0-9]*-'
      - id: replaced
        kind: Deployment
        name: hello-node
        fields:
          .status.readyReplicas: 1
    solution: kubectl label pods -l app=hello-node debug=true app-
    other_solution:
      - kubectl label pods -l app=hello-node debug=true
      - kubectl label pods -l debug=true app=patient --overwrite
    wrong:
      - id: still-owned
        run:
          - kubectl label pods -l app=hello-node debug=true
        when:
          - {kind: Pod, selector: "debug=true,app=hello-node", owner: ReplicaSet}
