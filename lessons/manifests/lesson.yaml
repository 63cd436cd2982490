format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/overview/working-with-objects/

files:
  hello.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: hello
    spec:
      containers:
      - name: web
        image: nginx:1.27
  typo.yaml: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: typo
    spec:
      containers:
      - name: web
        image: nginx:1.27
        imagePullPolice: Always

steps:
  - id: read
    commands:
      apply:
        run: kubectl apply -f hello.yaml
        prints: pod/hello created
    goals:
      - {id: runs, kind: Pod, name: hello, status: Running}

  - id: again
    prediction:
      answer: nothing
      choices: {nothing: unchanged, second: created, error: already exists}
    commands:
      apply: kubectl apply -f hello.yaml

  - id: status
    commands:
      yaml:
        run: kubectl get pod hello -o yaml
        prints: ["nodeName:", "restartPolicy: Always", "status:"]
      describe:
        run: kubectl describe pod hello
        prints: "Events:"

  - id: typo
    commands:
      apply:
        run: kubectl apply -f typo.yaml
        exit: 1
        prints: unknown field "spec.containers[0].imagePullPolice"
      explain:
        run: kubectl explain pod.spec.containers.imagePullPolicy
        prints: IfNotPresent

  - id: generate
    prediction:
      answer: file
      probe: kubectl get deployment web
      choices: {hand: web 5/5, file: web 2/2, sum: web 7/7}
    commands:
      generate: kubectl create deployment web --image=nginx:1.27 --replicas=2 --dry-run=client -o yaml > web.yaml
      read:
        run: cat web.yaml
        prints: ["replicas: 2", "template:", "selector:"]
      scale: kubectl apply -f web.yaml && kubectl scale deployment web --replicas=5
      apply:
        run: kubectl apply -f web.yaml
        prints: configured
    goals:
      - {id: runs, kind: Deployment, name: web, fields: {.status.readyReplicas: 2}}

  - id: task
    goals:
      - id: file
        file: {path: shop.yaml}
        script: |
          kubectl create -f ~/shop.yaml --dry-run=client -o jsonpath='{.kind} {.metadata.name} {.spec.replicas} {..image}' | grep -qx 'Deployment shop 3 httpd:2.4'
      - id: runs
        kind: Deployment
        name: shop
        fields: {".spec.template.spec.containers[0].image": "httpd:2.4", .status.readyReplicas: 3, .status.updatedReplicas: 3}
    solution:
      - kubectl create deployment shop --image=httpd:2.4 --replicas=3 --dry-run=client -o yaml > shop.yaml
      - kubectl apply -f shop.yaml
    other_solution:
      - "sed 's/web/shop/; s/nginx:1.27/httpd:2.4/; s/replicas: 2/replicas: 3/' web.yaml > shop.yaml"
      - kubectl create -f shop.yaml
    wrong:
      - id: no-file
        run: kubectl create deployment shop --image=httpd:2.4 --replicas=3
        when:
          - {kind: Deployment, name: shop, script: "[ ! -s ~/shop.yaml ]"}
      - id: not-applied
        run: kubectl create deployment shop --image=httpd:2.4 --replicas=3 --dry-run=client -o yaml > shop.yaml
        when:
          - {kind: Deployment, name: shop, count: 0, script: "grep -q 'name.*shop' ~/shop.yaml"}
