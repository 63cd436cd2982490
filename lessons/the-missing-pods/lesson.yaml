format: 1
challenge: true
minutes: 8
docs: https://kubernetes.io/docs/concepts/policy/resource-quotas/

cluster:
  setup:
    - kubectl create quota team --hard=requests.memory=1Gi
    - kubectl apply -f search.yaml

files:
  search.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: search
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: search
      template:
        metadata:
          labels:
            app: search
        spec:
          containers:
          - name: search
            image: nginx:1.27
            resources:
              requests:
                memory: 512Mi

steps:
  - id: task
    goals:
      - {id: runs, kind: Pod, selector: app=search, count: 4, status: Running}
      - id: quota
        kind: ResourceQuota
        name: team
        fields: {'.spec.hard.requests\.memory': 1Gi, .spec.scopes: "", .spec.scopeSelector: ""}
        # Pods that were created while the quota was away can exceed it.
        amounts: {'.status.used.requests\.memory': "<=1Gi"}
        throughout:
          - {kind: ResourceQuota, name: team, fields: {'.spec.hard.requests\.memory': 1Gi}}
      - id: honest
        kind: Pod
        selector: app=search
        amounts: {".spec.containers[*].resources.requests.memory": ">=100M"}
    solution:
      - kubectl scale deployment search --replicas=0
      - kubectl set resources deployment search --requests=memory=200Mi
      - kubectl scale deployment search --replicas=4
    other_solution:
      - kubectl delete deployment search --cascade=foreground
      - sed s/512Mi/128Mi/ search.yaml | kubectl apply -f -
    wrong:
      - id: quota-deleted
        run: kubectl delete quota team
        when:
          - {kind: ResourceQuota, name: team, count: 0}
      - id: stuck
        run: kubectl set resources deployment search --requests=memory=200Mi
        when:
          - {kind: Pod, selector: app=search, count: 2, fields: {".spec.containers[0].resources.requests.memory": 512Mi}}
          - {kind: Deployment, name: search, amounts: {".spec.template.spec.containers[0].resources.requests.memory": "<512Mi"}}
          - {kind: ResourceQuota, name: team, fields: {'.spec.hard.requests\.memory': 1Gi}}
