format: 1
challenge: true
fixes: false
minutes: 8
docs: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/

cluster:
  setup: kubectl apply -f report.yaml

files:
  report.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: report
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: report
      template:
        metadata:
          labels:
            app: report
        spec:
          containers:
          - name: report
            image: nginx:1.27
            resources:
              limits:
                cpu: 1500m

steps:
  - id: task
    goals:
      - {id: runs, kind: Pod, selector: app=report, count: 4, status: Running, nodes: [node01, node02]}
      - id: limit
        kind: Deployment
        name: report
        fields: {".spec.template.spec.containers[0].resources.limits.cpu": 1500m}
        also:
          - {kind: Pod, selector: app=report, amounts: {".spec.containers[*].resources.limits.cpu": ">=1500m"}}
      - id: honest
        kind: Pod
        selector: app=report
        amounts: {".spec.containers[*].resources.requests.cpu": ">=100m"}
    solution: kubectl set resources deployment report --requests=cpu=200m
    other_solution: |
      kubectl patch deployment report --type=json -p '[{"op":"add","path":"/spec/template/spec/containers/0/resources/requests","value":{"cpu":"0.25"}}]'
    wrong:
      - id: lowered
        run: kubectl set resources deployment report --limits=cpu=400m
        when:
          - {kind: Deployment, name: report, amounts: {".spec.template.spec.containers[0].resources.limits.cpu": "<=1"}}
      - id: stuck
        run: kubectl set resources deployment report --requests=cpu=750m
        when:
          - {kind: Deployment, name: report, amounts: {".spec.template.spec.containers[0].resources.requests.cpu": ">500m,<1500m"}}
          - {kind: Pod, selector: app=report, at_least: 1, status: Pending, amounts: {".spec.containers[0].resources.requests.cpu": ">500m,<1500m"}}
          - {kind: Pod, selector: app=report, at_least: 2, status: Running, fields: {".spec.containers[0].resources.requests.cpu": 1500m}}
