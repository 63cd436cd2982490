# What the lesson does. Its words are in en.md; add de.md, es.md, ja.md, ko.md or ru.md for other languages.
# After each change, run: kube-playground check-lessons FOLDER
format: 1
minutes: 5
# Optional: where to read more.
docs: https://kubernetes.io/docs/concepts/workloads/controllers/deployment/

cluster:
  # The first node is the control plane.
  nodes: [controlplane, node01, node02]
  # These commands run before the learner arrives.
  setup:
    - kubectl create deployment legacy --image=httpd:2.4

# The learner finds these in the home folder. The text shows each with "::file NAME".
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - name: web
            image: nginx:1.27

# Each step has a heading in the text: "## Title {#id}".
steps:
  - id: deploy
    # Commands with a Run button: "::run NAME" in the text.
    commands:
      apply: kubectl apply -f web.yaml
      # The long form also says what the command must print.
      wait:
        run: kubectl rollout status deployment web
        prints: successfully rolled out
    # Goals look at the cluster, not at what was typed: "::goal ID LABEL" in the text.
    goals:
      - id: runs
        kind: Pod
        selector: app=web
        status: Running

  # A step with a solution is a task: the learner finds the commands.
  - id: task
    goals:
      - id: scaled
        kind: Deployment
        name: web
        fields: {.spec.replicas: 3, .status.readyReplicas: 3}
      - id: retired
        kind: Deployment
        name: legacy
        count: 0
    # The check plays this, to prove that the goals can be met. The learner sees it after the last hint.
    solution:
      - kubectl scale deployment web --replicas=3
      - kubectl delete deployment legacy
