format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#selector

files:
  deploy.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: nginx-deployment
      labels:
        app: nginx  # C
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: nginx  # A
      template:
        metadata:
          labels:
            app: nginx  # B
        spec:
          containers:
          - name: web
            image: nginx:1.27
  no-selector.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: blog
    spec:
      replicas: 2
      template:
        metadata:
          labels:
            app: blog
        spec:
          containers:
          - name: web
            image: nginx:1.27
  empty-selector.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: blog
    spec:
      replicas: 2
      selector:
        matchLabels:
      template:
        metadata:
          labels:
            app: blog
        spec:
          containers:
          - name: web
            image: nginx:1.27
  no-labels.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: wiki
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: wiki
      template:
        metadata:
          labels:
        spec:
          containers:
          - name: web
            image: nginx:1.27
  mismatch.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: wiki
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: wiki
      template:
        metadata:
          labels:
            app: wkii
        spec:
          containers:
          - name: web
            image: nginx:1.27
  extra-label.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: nginx-deployment
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: nginx
      template:
        metadata:
          labels:
            app: nginx
            age: fifty
        spec:
          containers:
          - name: web
            image: nginx:1.27
  repeated-key.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: chat
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: chat
      template:
        metadata:
          labels:
            app: first
            app: second
            app: chat
        spec:
          containers:
          - name: web
            image: nginx:1.27
  shop.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shop
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: shop
          tier: web
      template:
        metadata:
          labels:
            app: shop
            version: v1
        spec:
          containers:
          - name: web
            image: nginx:1.27

steps:
  - id: three-places
    commands:
      apply: kubectl apply -f deploy.yaml
      show:
        run: kubectl get deployments,pods --show-labels
        prints: [deployment.apps/nginx-deployment, "app=nginx,pod-template-hash="]
    goals:
      - id: running
        kind: Pod
        selector: app=nginx
        count: 3
        status: Running

  - id: own-label
    prediction:
      answer: keeps
      probe: echo "count=$(kubectl get pods -l app=nginx --no-headers | wc -l)"
      choices:
        loses: count=6
        deletes: count=0
        keeps: count=3
    commands:
      remove:
        run: kubectl label deployment nginx-deployment app-
        prints: unlabeled
      show:
        run: kubectl get deployments,pods --show-labels
        prints: [<none>, "app=nginx,pod-template-hash="]
        omits: Terminating
    goals:
      - id: unlabelled
        kind: Deployment
        name: nginx-deployment
        labels: "!app"
      - id: running
        kind: Pod
        selector: app=nginx
        count: 3
        status: Running

  - id: selector
    commands:
      missing:
        run: kubectl apply -f no-selector.yaml
        exit: 1
        prints: ["spec.selector: Required value", "`selector` does not match template `labels`"]
      empty:
        run: kubectl apply -f empty-selector.yaml
        exit: 1
        prints: empty selector is invalid for deployment
      mend: |
        sed -i '/matchLabels:/a\      app: blog' empty-selector.yaml
        kubectl apply -f empty-selector.yaml
    goals:
      - id: running
        kind: Pod
        selector: app=blog
        count: 2
        status: Running

  - id: template
    commands:
      missing:
        run: kubectl apply -f no-labels.yaml
        exit: 1
        prints: "Invalid value: null: `selector` does not match template `labels`"
      different:
        run: kubectl apply -f mismatch.yaml
        exit: 1
        prints: 'Invalid value: {"app":"wkii"}: `selector` does not match template `labels`'
      mend: |
        sed -i 's/wkii/wiki/' mismatch.yaml
        kubectl apply -f mismatch.yaml
    goals:
      - id: running
        kind: Pod
        selector: app=wiki
        count: 2
        status: Running

  - id: extra
    prediction:
      answer: accepted
      choices:
        accepted: configured
        refused: is invalid
    commands:
      apply:
        run: kubectl apply -f extra-label.yaml
        prints: configured
      show:
        run: |
          kubectl rollout status deployment nginx-deployment
          kubectl get pods -l app=nginx --show-labels
        prints: "age=fifty,app=nginx"
    goals:
      - id: labelled
        kind: Pod
        selector: app=nginx
        count: 3
        labels: age=fifty

  - id: repeated
    prediction:
      answer: one
      choices:
        error: error
        one: app=chat,pod-template-hash
        three: app=first,
    commands:
      apply:
        run: kubectl apply -f repeated-key.yaml
        prints: deployment.apps/chat created
        omits: Warning
      show:
        run: kubectl get pods -l app=chat --show-labels
        prints: "app=chat,pod-template-hash="
        omits: [first, second]
    goals:
      - id: running
        kind: Pod
        selector: app=chat
        count: 2
        status: Running

  - id: task
    goals:
      - id: selector
        kind: Deployment
        name: shop
        fields:
          .spec.selector.matchLabels.app: shop
          .spec.selector.matchLabels.tier: web
      - id: running
        kind: Pod
        selector: app=shop
        count: 2
        status: Running
        labels: version=v1
    solution: |
      sed -i '/version: v1/a\        tier: web' shop.yaml
      kubectl apply -f shop.yaml
    other_solution:
      - |
        sed 's/version: v1/version: v1\n        tier: web\n        team: red/' shop.yaml | kubectl create -f -
    wrong:
      - id: selector-cut
        run:
          - |
            grep -v 'tier: web' shop.yaml | kubectl apply -f -
        when:
          - {kind: Deployment, name: shop, fields: {.spec.selector.matchLabels.tier: "", .spec.selector.matchExpressions: ""}}
