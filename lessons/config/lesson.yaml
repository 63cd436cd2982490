format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/configuration/configmap/

files:
  shop.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shop
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: shop
      template:
        metadata:
          labels:
            app: shop
        spec:
          containers:
          - name: shop
            image: nginx:1.27
            env:
            - name: GREETING
              valueFrom:
                configMapKeyRef:
                  name: settings
                  key: greeting
            volumeMounts:
            - name: settings
              mountPath: /etc/shop
          volumes:
          - name: settings
            configMap:
              name: settings

steps:
  - id: configmap
    commands:
      create: kubectl create configmap settings --from-literal=greeting=Hello
      show:
        run: kubectl get configmap settings -o yaml
        prints: "greeting: Hello"
    goals:
      - {id: exists, kind: ConfigMap, name: settings}

  - id: use
    commands:
      apply: kubectl apply -f shop.yaml && kubectl rollout status deployment shop
      variable:
        run: kubectl exec deployment/shop -- printenv GREETING
        prints: Hello
      file:
        run: kubectl exec deployment/shop -- cat /etc/shop/greeting
        prints: Hello
    goals:
      - {id: runs, kind: Pod, selector: app=shop, status: Running}

  - id: change
    prediction:
      answer: file
      choices: {both: variable=Welcome file=Welcome, neither: variable=Hello file=Hello, file: variable=Hello file=Welcome}
    commands:
      change: |
        kubectl patch configmap settings -p '{"data":{"greeting":"Welcome"}}'
      look: |
        sleep 120; kubectl exec deployment/shop -- sh -c 'echo variable=$GREETING file=$(cat /etc/shop/greeting)'
      restart: kubectl rollout restart deployment shop && kubectl rollout status deployment shop
      again:
        run: sleep 5; kubectl exec deployment/shop -- printenv GREETING
        prints: Welcome
    goals:
      - id: new
        kind: Deployment
        name: shop
        sees: {env: {GREETING: Welcome}}

  - id: secret
    prediction:
      answer: plain
      probe: kubectl get secret db -o jsonpath='{.data.password}' | base64 -d | grep practice-only || echo unreadable
      choices: {plain: practice-only, locked: unreadable}
    commands:
      create: kubectl create secret generic db --from-literal=password=practice-only
      show:
        run: kubectl get secret db -o yaml
        prints: cHJhY3RpY2Utb25seQ==
      decode:
        run: kubectl get secret db -o jsonpath='{.data.password}' | base64 -d; echo
        prints: practice-only
    goals:
      - {id: exists, kind: Secret, name: db}

  - id: task
    goals:
      - id: set
        kind: Deployment
        name: shop
        sees: {env: {DB_PASSWORD: practice-only}}
        after_recreating: true
      - id: secret
        kind: Deployment
        name: shop
        sees: {env_from: {DB_PASSWORD: Secret}}
        script: "! kubectl -n default get deployment shop -o jsonpath='{.spec}' | grep -q practice-only"
    solution:
      - |
        sed -i '/^        env:/a\
                - name: DB_PASSWORD\
                  valueFrom:\
                    secretKeyRef:\
                      name: db\
                      key: password' shop.yaml
      - kubectl apply -f shop.yaml
    other_solution: kubectl set env deployment shop --from=secret/db --prefix=DB_
    wrong:
      - id: plain
        run: kubectl set env deployment shop DB_PASSWORD=practice-only
        when:
          - script: kubectl -n default get deployment shop -o jsonpath='{.spec}' | grep -q practice-only
      - id: not-found
        run: "sed 's/name: GREETING/name: DB_PASSWORD/; s/key: greeting/key: password/' shop.yaml | kubectl apply -f -"
        when:
          - {kind: Pod, selector: app=shop, at_least: 1, status: CreateContainerConfigError}
