format: 1
minutes: 10
docs: https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/

cluster:
  setup:
    - kubectl run shop --image=nginx:1.27 --labels=app=shop,env=prod
    - kubectl run shop-next --image=nginx:1.27 --labels=app=shop,env=test
    - kubectl run blog --image=nginx:1.27 --labels=app=blog,env=prod
    - kubectl run blog-next --image=nginx:1.27 --labels=app=blog,env=test
    - kubectl run scratch --image=nginx:1.27 --labels=app=scratch
    - kubectl create namespace games
    - kubectl -n games run chess --image=nginx:1.27 --labels=app=chess,env=prod
    - kubectl -n games run chess-next --image=nginx:1.27 --labels=app=chess,env=test
    - kubectl -n games run cards --image=nginx:1.27 --labels=app=cards,env=dev
    - kubectl -n games run scores --image=nginx:1.27 --labels=app=scores

steps:
  - id: labels
    commands:
      show:
        run: kubectl get pods --show-labels
        prints: app=shop,env=prod
      select:
        run: kubectl get pods -l app=shop
        prints: shop-next
        omits: blog

  - id: both
    prediction:
      answer: one
      probe: echo "$(kubectl get pods -l app=shop,env=prod -o name | wc -l) pods"
      choices: {three: 3 pods, one: 1 pods, none: 0 pods}
    commands:
      both: kubectl get pods -l app=shop,env=prod
      either:
        run: kubectl get pods -l 'app in (shop,blog)'
        prints: [shop-next, blog-next]
        omits: scratch

  - id: not
    prediction:
      answer: listed
      probe: kubectl get pods -l 'env!=prod' -o name | grep scratch || echo left out
      choices: {listed: pod/scratch, skipped: left out}
    commands:
      not: kubectl get pods -l 'env!=prod'
      labelled:
        run: kubectl get pods -l 'env,env!=prod'
        prints: [shop-next, blog-next]
        omits: scratch

  - id: namespaces
    commands:
      list:
        run: kubectl get namespaces
        prints: [default, games, kube-system]
      games:
        run: kubectl get pods -n games
        prints: chess
        omits: shop
      all:
        run: kubectl get pods -A
        prints: [kube-scheduler, chess, shop]

  - id: names
    prediction:
      answer: two
      probe: echo "$(kubectl get pods -A --field-selector metadata.name=shop --no-headers | wc -l) pods"
      choices: {one: 1 pods, two: 2 pods}
    commands:
      create: kubectl create namespace staging
      run: kubectl run shop -n staging --image=nginx:1.27 --labels=app=shop
      all:
        run: kubectl get pods -A -l app=shop -o wide
        prints: [default shop, staging shop]
    goals:
      - {id: runs, kind: Pod, namespace: staging, name: shop, status: Running}

  - id: task
    goals:
      - id: gone
        kind: Pod
        namespace: games
        selector: "env,env!=prod"
        count: 0
        also:
          - {kind: Pod, namespace: games, name: chess-next, count: 0}
          - {kind: Pod, namespace: games, name: cards, count: 0}
      - id: kept
        throughout:
          - {kind: Pod, namespace: games, name: chess}
          - {kind: Pod, namespace: games, name: scores}
      - id: others
        throughout:
          - {kind: Pod, selector: "app in (shop,blog,scratch)", at_least: 5}
    solution: kubectl delete pods -n games -l 'env,env!=prod'
    other_solution: kubectl delete pods -n games chess-next cards
    wrong:
      - id: namespace
        run: kubectl delete pods -l 'env,env!=prod'
        when:
          - {kind: Pod, selector: env=test, count: 0}
      - id: unlabelled
        run: kubectl delete pods -n games -l 'env!=prod'
        when:
          - {kind: Pod, namespace: games, name: scores, count: 0}
          - {kind: Pod, namespace: games, selector: "env,env!=prod", count: 0}
          - {kind: Pod, namespace: games, name: chess}
