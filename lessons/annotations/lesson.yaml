format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/overview/working-with-objects/annotations/

cluster:
  nodes: [master, worker1, worker2]

files:
  test-deploy.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: babo-dep
      annotations:
        kubernetes.io/change-cause: nginx1.14
    spec:
      replicas: 3
      selector:
        matchLabels:
          name: muzzipage
      template:
        metadata:
          labels:
            name: muzzipage
        spec:
          containers:
          - name: nginx
            image: nginx:1.14

steps:
  - id: cause
    commands:
      create: kubectl create -f test-deploy.yaml
      typo:
        run: kubectl rollout history delpoyment babo-dep
        exit: 1
        prints: the server doesn't have a resource type "delpoyment"
      history:
        run: kubectl rollout history deployment babo-dep
        prints: CHANGE-CAUSE 1 nginx1.14
    goals:
      - id: annotated
        kind: Deployment
        name: babo-dep
        annotations:
          kubernetes.io/change-cause: nginx1.14

  - id: record
    commands:
      update:
        run: kubectl set image deployment babo-dep nginx=nginx:latest --record
        prints: --record has been deprecated
      history:
        run: |
          kubectl rollout status deployment babo-dep
          kubectl rollout history deployment babo-dep
        prints: 1 nginx1.14 2 kubectl set image
    goals:
      - id: updated
        kind: Pod
        selector: name=muzzipage
        count: 3
        fields:
          .spec.containers[0].image: nginx:latest

  - id: apply
    prediction:
      answer: replaced
      choices:
        kept: 2 nginx-1.14
        replaced: 3 nginx-1.14
    commands:
      edit: "sed -i 's/change-cause: .*/change-cause: nginx-1.14/' test-deploy.yaml"
      apply:
        run: kubectl apply -f test-deploy.yaml
        prints: [configured, last-applied-configuration]
      history:
        run: |
          kubectl rollout status deployment babo-dep
          kubectl rollout history deployment babo-dep
        prints: [CHANGE-CAUSE 2 kubectl set image, 3 nginx-1.14]
    goals:
      - id: annotated
        kind: Deployment
        name: babo-dep
        annotations:
          kubernetes.io/change-cause: nginx-1.14
      - id: reverted
        kind: Pod
        selector: name=muzzipage
        count: 3
        fields:
          .spec.containers[0].image: nginx:1.14

  - id: rename
    prediction:
      answer: renamed
      choices:
        renamed: 3 back-to-1.14
        new: 4 back-to-1.14
    commands:
      apply: |
        sed -i 's/change-cause: .*/change-cause: back-to-1.14/' test-deploy.yaml
        kubectl apply -f test-deploy.yaml
      history:
        run: kubectl rollout history deployment babo-dep
        prints: 3 back-to-1.14
        omits: nginx-1.14
    goals:
      - id: renamed
        kind: Deployment
        name: babo-dep
        annotations:
          kubernetes.io/change-cause: back-to-1.14

  - id: owner
    commands:
      edit: "sed -i '/change-cause/a\\    owner: muzzi' test-deploy.yaml"
      create:
        run: kubectl create -f test-deploy.yaml
        exit: 1
        prints: AlreadyExists
      apply: kubectl apply -f test-deploy.yaml
      describe:
        run: kubectl describe deployment babo-dep | head -n 9
        prints: ["owner: muzzi", "deployment.kubernetes.io/revision: 3"]
      select:
        run: kubectl get deployments -l owner=muzzi
        prints: No resources found
    goals:
      - id: owned
        kind: Deployment
        name: babo-dep
        annotations:
          owner: muzzi

  - id: well-known
    commands:
      last-applied:
        run: kubectl apply view-last-applied deployment babo-dep
        prints: "owner: muzzi"
      annotate:
        run: kubectl annotate deployment babo-dep description='Front page. Ask muzzi before scaling!'
        prints: annotated
    goals:
      - id: described
        kind: Deployment
        name: babo-dep
        annotations:
          description: Front page. Ask muzzi before scaling!

  - id: task
    goals:
      - id: updated
        kind: Pod
        selector: name=muzzipage
        count: 3
        status: Running
        fields:
          .spec.containers[0].image: nginx:1.27
      - id: cause
        kind: Deployment
        name: babo-dep
        annotations:
          kubernetes.io/change-cause: security update
        also:
          - kind: ReplicaSet
            selector: name=muzzipage
            fields: {".spec.template.spec.containers[0].image": "nginx:1.14"}
            at_least: 1
          - kind: ReplicaSet
            selector: name=muzzipage
            fields: {".spec.template.spec.containers[0].image": "nginx:1.14"}
            annotations: {kubernetes.io/change-cause: security update}
            at_most: 0
    solution:
      - kubectl set image deployment babo-dep nginx=nginx:1.27
      - kubectl annotate deployment babo-dep kubernetes.io/change-cause='security update' --overwrite
    other_solution:
      - |
        sed -i 's/nginx:1.14/nginx:1.27/; s/change-cause: .*/change-cause: security update/' test-deploy.yaml
      - kubectl apply -f test-deploy.yaml
    wrong:
      - id: stale
        run:
          - kubectl set image deployment babo-dep nginx=nginx:1.27
        when:
          - kind: Deployment
            name: babo-dep
            annotations: {kubernetes.io/change-cause: back-to-1.14}
            fields: {".spec.template.spec.containers[0].image": "nginx:1.27"}
      - id: renamed
        run:
          - kubectl annotate deployment babo-dep kubernetes.io/change-cause='security update' --overwrite
          - kubectl set image deployment babo-dep nginx=nginx:1.27
        when:
          - kind: ReplicaSet
            selector: name=muzzipage
            fields: {".spec.template.spec.containers[0].image": "nginx:1.14"}
            annotations: {kubernetes.io/change-cause: security update}
            at_least: 1
