format: 1
challenge: true
fixes: false
minutes: 8
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/#node-affinity

cluster:
  nodes: [controlplane, node01, node02, node03]
  setup:
    - kubectl label node node01 disk=ssd region=us
    - kubectl label node node02 disk=hdd region=eu
    - kubectl label node node03 disk=ssd region=eu
    - kubectl apply -f ledger.yaml

files:
  ledger.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ledger
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: ledger
      template:
        metadata:
          labels:
            app: ledger
        spec:
          containers:
          - name: ledger
            image: nginx:1.27
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - {key: disk, operator: In, values: [ssd]}
                - matchExpressions:
                  - {key: region, operator: In, values: [eu]}

steps:
  - id: task
    goals:
      - id: rule
        kind: Deployment
        name: ledger
        allowed_nodes: node03
        # With the labels moved, a rule that names the node is found out. So is one that only rules out hdd or us.
        script: |
          kubectl label node node01 disk=ssd region=eu --overwrite >/dev/null
          kubectl label node node02 disk=ssd region=asia --overwrite >/dev/null
          for disk in hdd tape; do
            kubectl label node node03 disk=$disk --overwrite >/dev/null
            kubectl -n default delete pods -l app=ledger --force >/dev/null 2>&1
            [ "$(kubectl -n default get pods -l app=ledger --field-selector spec.nodeName=node01 -o name | wc -l)" -ge 3 ] || exit 1
          done
      - {id: runs, kind: Pod, selector: app=ledger, count: 3, status: Running, nodes: node03}
      - {id: labels, kind: Node, selector: "disk=ssd,region=eu", count: 1, labels: kubernetes.io/hostname=node03}
    solution: |
      kubectl patch deployment ledger -p '
      spec:
        template:
          spec:
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - {key: disk, operator: In, values: [ssd]}
                    - {key: region, operator: In, values: [eu]}'
    other_solution: |
      kubectl patch deployment ledger -p '{"spec":{"template":{"spec":{"nodeSelector":{"disk":"ssd","region":"eu"}}}}}'
    wrong:
      - id: half
        run: |
          kubectl patch deployment ledger --type=json -p '[{"op":"remove","path":"/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/1"}]'
        when:
          - {kind: Deployment, name: ledger, allowed_nodes: [node01, node03]}
          - {kind: Node, name: node02, labels: "disk=hdd,region=eu", no_taints: "*"}
      - id: other-half
        run: |
          kubectl patch deployment ledger --type=json -p '[{"op":"remove","path":"/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0"}]'
        when:
          - {kind: Deployment, name: ledger, allowed_nodes: [node02, node03]}
          - {kind: Node, name: node01, labels: "disk=ssd,region=us", no_taints: "*"}
