format: 1
challenge: true
minutes: 8
docs: https://kubernetes.io/docs/tasks/configure-pod-container/configure-liveness-readiness-startup-probes/

cluster:
  setup:
    - kubectl apply -f site.yaml
    - sleep 40

files:
  site.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: site
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: site
      template:
        metadata:
          labels:
            app: site
        spec:
          containers:
          - name: site
            image: nginx:1.27
            livenessProbe:
              httpGet:
                path: /healthz
                port: 80
              periodSeconds: 5

steps:
  - id: task
    goals:
      - id: stays
        kind: Pod
        selector: app=site
        count: 1
        status: Running
        lasting: true
        after_recreating: true
      - {id: probed, kind: Deployment, name: site, probes: liveness}
    solution:
      - sed -i 's|/healthz|/|' site.yaml
      - kubectl apply -f site.yaml
    other_solution: |
      kubectl patch deployment site -p '{"spec":{"template":{"spec":{"containers":[{"name":"site","livenessProbe":{"httpGet":null,"tcpSocket":{"port":80}}}]}}}}'
    wrong:
      - id: unprobed
        run: |
          kubectl patch deployment site --type=json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/livenessProbe"}]'
        when:
          - {kind: Deployment, name: site, fields: {".spec.template.spec.containers[0].livenessProbe": ""}}
          - {kind: Pod, selector: app=site, ready: true, fields: {".spec.containers[0].livenessProbe": ""}}
