format: 1
challenge: true
minutes: 10
docs: https://kubernetes.io/docs/tasks/debug/debug-application/debug-service/

cluster:
  setup:
    - kubectl apply -f menu.yaml
    - kubectl run client --image=busybox:1.36 -- sleep infinity

files:
  menu.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: menu
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: menu
      template:
        metadata:
          labels:
            app: menu
        spec:
          containers:
          - name: menu
            image: nginx:1.27
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: menu
    spec:
      selector:
        app: menu-v2
      ports:
      - port: 80
        targetPort: 8080

steps:
  - id: task
    goals:
      - id: answers
        kind: Service
        name: menu
        answers: {port: 80, holds: nginx, from_pod: client, owner: Deployment/menu}
        after_recreating: true
    solution:
      - kubectl set selector service menu app=menu
      - |
        kubectl patch service menu -p '{"spec":{"ports":[{"port":80,"targetPort":80}]}}'
    other_solution: [kubectl delete service menu, kubectl expose deployment menu --port=80]
    wrong:
      - id: port
        run: kubectl set selector service menu app=menu
        when:
          - {kind: Service, name: menu, fields: {.spec.selector.app: menu, ".spec.ports[0].targetPort": 8080}}
          - {kind: Endpoints, name: menu, fields: {".subsets[0].addresses[0].targetRef.kind": Pod}}
      - id: relabelled
        run: kubectl label pods -l app=menu app=menu-v2 --overwrite
        when:
          - {kind: Pod, selector: "app=menu-v2,pod-template-hash", owner: none}
          - {kind: Service, name: menu, fields: {.spec.selector: '{"app":"menu-v2"}'}}
