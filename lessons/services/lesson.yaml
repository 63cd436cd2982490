format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/services-networking/service/

cluster:
  setup:
    - kubectl create deployment web --image=nginx:1.27 --replicas=2
    - kubectl run client --image=busybox:1.36 -- sleep infinity
    - kubectl create deployment hello --image=gcr.io/google-samples/hello-app:1.0 --replicas=2
    - kubectl wait --for=condition=Ready pods --all

files:
  service.yaml: |
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      selector:
        app: web
      ports:
      - port: 80
        targetPort: 80

steps:
  - id: addresses
    commands:
      before:
        run: kubectl get pods -l app=web -o wide
        prints: IP
      replace: kubectl delete pods -l app=web && kubectl rollout status deployment web
      after:
        run: kubectl get pods -l app=web -o wide
        prints: 1/1 Running

  - id: service
    commands:
      apply: kubectl apply -f service.yaml
      describe:
        run: kubectl describe service web
        prints: ["Type: ClusterIP", "Endpoints: 10."]
      call:
        run: kubectl exec client -- wget -qO- -T 2 web
        prints: Welcome to nginx!
    goals:
      - {id: exists, kind: Service, name: web}

  - id: stranger
    prediction:
      answer: three
      probe: echo "$(kubectl describe service web | grep Endpoints | tr ',' '\n' | wc -l) endpoints"
      choices: {two: 2 endpoints, three: 3 endpoints}
    commands:
      run: kubectl run stranger --image=httpd:2.4 --labels=app=web && kubectl wait --for=condition=Ready pod/stranger
      endpoints: kubectl describe service web | grep Endpoints
      call:
        run: for i in $(seq 20); do kubectl exec client -- wget -qO- web | grep -o '<h1>.*</h1>'; done
        prints: [Welcome to nginx!, It works!]

  - id: nobody
    prediction:
      answer: empty
      probe: kubectl get service web -o jsonpath='{.spec.selector.app} '; kubectl exec client -- wget -qO- -T 2 web 2>&1 | grep -q nginx && echo answers || echo fails
      choices: {error: web answers, old: wbe answers, empty: wbe fails}
    commands:
      delete: kubectl delete pod stranger
      typo: kubectl set selector service web app=wbe
      call:
        run: kubectl exec client -- wget -qO- -T 2 web
        exit: 1
        prints: Connection refused
      describe:
        run: kubectl describe service web | grep -E 'Selector|Endpoints'
        prints: app=wbe
        omits: ":80"

  - id: task
    goals:
      - id: web
        kind: Service
        name: web
        answers: {port: 80, from_pod: client, owner: Deployment/web}
        after_recreating: true
      - id: hello
        kind: Service
        name: hello
        answers: {port: 80, from_pod: client, holds: Hello, owner: Deployment/hello}
        after_recreating: true
    solution:
      - kubectl apply -f service.yaml
      - kubectl expose deployment hello --port=80 --target-port=8080
    other_solution:
      - kubectl set selector service web app=web
      - kubectl create service clusterip hello --tcp=80:8080
    wrong:
      - id: target
        run: kubectl expose deployment hello --port=80
        when:
          - {kind: Service, name: hello, fields: {".spec.ports[*].targetPort": 80, .spec.selector.app: hello}}
      - id: port
        run: kubectl expose deployment hello --port=8080
        when:
          - {kind: Service, name: hello, fields: {".spec.ports[*].port": 8080}}
      - id: selector
        run: "sed 's/name: web/name: hello/; s/targetPort: 80/targetPort: 8080/' service.yaml | kubectl apply -f -"
        when:
          - {kind: Service, name: hello, fields: {.spec.selector.app: web}}
