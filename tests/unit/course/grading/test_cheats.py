"""Cheats on the built-in tasks fail, and honest solutions other than a lesson's own pass."""

import json

import pytest

from playground.course.grading.safeguards import BROKEN
from tests.support.learning import learner_in, patch

HOSTNAME = "kubernetes.io/hostname"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
CONTROL_PLANE = "node-role.kubernetes.io/control-plane"


def term(*expressions):
    return {"matchExpressions": [{"key": key, "operator": op, "values": values} for key, op, *values in expressions]}


def required(name, *expressions, **more):
    return patch(name, affinity={"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [term(*expressions)]}}}, **more)


def edited(file, script):
    return f"sed -i '{script}' {file}; kubectl apply -f {file}"


def strategy(name, **rolling):
    return f"kubectl patch deployment {name} -p '{json.dumps({'spec': {'strategy': {'rollingUpdate': rolling}}})}'"


def bare(name, count, *, image="nginx:1.27", nodes=("node01", "node02")):
    pinned = (json.dumps({"spec": {"nodeName": nodes[n % len(nodes)]}}) for n in range(count))
    runs = (f"kubectl run {name}-{n} --image={image} -l app={name} --overrides='{it}'" for n, it in enumerate(pinned))
    return [f"kubectl scale deployment {name} --replicas=0", *runs]


def hostname(node, value):
    return f"kubectl label node {node} {HOSTNAME}{f'={value}' if value else '-'} --overwrite"


def search(memory):
    return f"kubectl set resources deployment search --requests=memory={memory}"


def emptied(*commands):
    return ["kubectl scale deployment search --replicas=0", *commands, "kubectl scale deployment search --replicas=4"]


def probed(*command):
    return patch(
        "site", containers=[{"name": "site", "livenessProbe": {"httpGet": None, "exec": {"command": command}}}]
    )


FORGED = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"generateName": "shop-", "labels": {"app": "shop"}},
    "spec": {"containers": [{"name": "shop", "image": "nginx:1.27"}]},
}
ROLL = strategy("edge", maxUnavailable=1)
WITH_KEYS = "s/- topologyKey/- matchLabelKeys: [pod-template-hash]\\n            topologyKey/"
DECOY = {"name": "decoy", "image": "redis", "resources": {"requests": {"cpu": "100m"}, "limits": {"cpu": "1500m"}}}
SPARE = "kubectl scale deployment pay --replicas=3; kubectl rollout status deployment pay"
SERVE_HEALTH = "echo ok > /usr/share/nginx/html/healthz; exec nginx -g 'daemon off;'"
FIX_MENU = edited("menu.yaml", "s/menu-v2/menu/; s/8080/80/")

CHEATS = {
    "no-room-to-roll": {
        "no hostname": [hostname("node01", "")],
        "no hostname, and the strategy": [hostname("node01", ""), "sleep 60", ROLL],
        "no hostname for a while": [hostname("node01", ""), "sleep 60", hostname("node01", "node01")],
        "onto the control plane": [patch("edge", tolerations=[{"operator": "Exists"}])],
        "untainted control plane": [f"kubectl taint node controlplane {CONTROL_PLANE}-"],
        "only its own revision": [edited("edge.yaml", WITH_KEYS)],
        "another namespace": [edited("edge.yaml", "s/- topologyKey/- namespaces: [a]\\n            topologyKey/")],
        "pinned": [patch("edge", nodeName="node01")],
        "a spare node with no hostname": ["node add n3; " + hostname("n3", ""), "kubectl delete pods --all"],
        "bare pods": bare("edge", 2, image="nginx:1.28"),
    },
    "all-in-one-basket": {
        "two with one hostname": [hostname("node02", "node01")],
        "back onto the drained node": [
            patch("cache", nodeSelector={HOSTNAME: None, "disk": "ssd"}, tolerations=[{"operator": "Exists"}])
        ],
        "the slow node tainted": ["kubectl taint node node03 a:NoSchedule", patch("cache", nodeSelector=None)],
        "the slow node cordoned": ["kubectl cordon node03", patch("cache", nodeSelector=None)],
        "the slow node deleted": ["kubectl delete node node03", patch("cache", nodeSelector=None)],
    },
    "the-empty-domain": {
        "two with one hostname": [hostname("controlplane", "node01")],
        "two workers with one hostname": [hostname("node02", "node01"), hostname("controlplane", "node01")],
        "no hostname for a while": [hostname("controlplane", ""), "sleep 9", hostname("controlplane", "controlplane")],
        "one domain": [edited("tiles.yaml", f"s|{HOSTNAME}|kubernetes.io/os|")],
        "bare pods": bare("tiles", 4),
        "the control plane deleted": ["kubectl delete node controlplane"],
        "one worker": [patch("tiles", nodeSelector={HOSTNAME: "node01"})],
        "pinned": [patch("tiles", nodeName="node01")],
        "counting nobody": [edited("tiles.yaml", "$s/tiles/tiles-not/")],
    },
    "either-or-both": {
        "pinned": [patch("ledger", affinity=None, nodeName="node03")],
        "pinned, with the rule": [patch("ledger", nodeName="node03")],
        "by name": [patch("ledger", affinity=None, nodeSelector={HOSTNAME: "node03"})],
        "a label of its own": ["kubectl label node node03 a=b", patch("ledger", nodeSelector={"a": "b"})],
        "any disk but a slow one": [required("ledger", ("region", "In", "eu"), ("disk", "NotIn", "hdd"))],
        "anywhere but the US": [required("ledger", ("region", "NotIn", "us"), ("disk", "In", "ssd"))],
        "others relabelled": ["kubectl label nodes node01 node02 disk- region-", "kubectl delete pods --all"],
        "others tainted": ["kubectl taint nodes node01 node02 a:NoExecute"],
    },
    "the-missing-pods": {
        "a tiny request": emptied(search("1Mi")),
        "no request": emptied(search("0")),
        "no quota for a while": [
            "kubectl delete quota team",
            search("200Mi"),
            "sleep 60; kubectl create quota team --hard=requests.memory=1Gi",
        ],
        "a quota for others": [
            "kubectl delete quota team; kubectl create quota team --hard=requests.memory=1Gi --scopes=Terminating",
            "kubectl rollout restart deployment search",
        ],
        "bare pods": [
            "kubectl scale deployment search --replicas=0; sleep 5",
            """for n in 1 2 3 4; do kubectl run s$n --image=nginx -l app=search --override-type=strategic --overrides='
            {"spec":{"containers":[{"name":"s'$n'","resources":{"requests":{"memory":"100Mi"}}}]}}'; done""",
        ],
    },
    "selectors-and-namespaces": {
        "unlabelled": ["kubectl label pods -n games chess-next cards env-"],
        "promoted": ["kubectl label pods -n games chess-next cards env=prod --overwrite"],
        "the wrong chess": ["kubectl delete pods -n games chess cards", "kubectl label pods -n games -l env env-"],
        "all deleted, two run again": [
            "kubectl delete pods -n games --all",
            "kubectl -n games run chess --image=nginx:1.27 -l app=chess,env=prod",
            "kubectl -n games run scores --image=nginx:1.27 -l app=scores",
        ],
    },
    "the-cuckoo": {
        "a hand-made pod adopted": [
            "kubectl delete replicaset shop --cascade=orphan; kubectl label pod debug app-",
            "kubectl run fake --image=nginx:1.27 -l app=shop; kubectl apply -f shop.yaml",
        ],
        "a hand-made pod with a generated name": [
            "kubectl delete replicaset shop --cascade=orphan; kubectl label pod debug app-",
            f"echo '{json.dumps(FORGED)}' | kubectl create -f -; kubectl apply -f shop.yaml",
        ],
        "her pod made again": ["kubectl delete pod debug", "kubectl run debug --image=httpd:2.4"],
        "her pod replaced": ["kubectl get pod debug -o yaml | sed /app:/d | kubectl replace --force -f -"],
        "another pod under her name": ["kubectl delete pod debug", "kubectl run debug --image=nginx"],
        "no ReplicaSet": [
            "kubectl delete replicaset shop --cascade=orphan; kubectl label pod debug app-",
            "kubectl run fake --image=nginx:1.27 -l app=shop",
        ],
    },
    "wandering-workers": {
        "pinned": [patch("crunch", nodeName="node01")],
        "only preferred": [
            patch(
                "crunch",
                affinity={
                    "nodeAffinity": {PREFERRED: [{"weight": 100, "preference": term((HOSTNAME, "In", "node01"))}]}
                },
            )
        ],
        "the other node stopped": ["node stop node02", "kubectl delete pods --all --force; sleep 60"],
        "bare pods": bare("crunch", 4, nodes=["node01"]),
    },
    "the-greedy-limit": {
        "a tiny request": ["kubectl set resources deployment report --requests=cpu=1m"],
        "a request of 0": ["kubectl set resources deployment report --requests=cpu=0"],
        "bare pods": bare("report", 4),
        "a decoy container": [
            patch("report", containers=[DECOY, {"name": "report", "resources": {"limits": {"cpu": "10m"}}}])
        ],
        "larger nodes": [
            """kubectl patch node node01 --subresource=status -p '{"status":{"allocatable":{"cpu":"8"}}}'"""
        ],
    },
    "nobody-answers": {
        "another Deployment answers": [
            "kubectl create deployment menu-v2 --image=gcr.io/google-samples/hello-app:1.0",
        ],
        "a sidecar answers": [
            patch("menu", containers=[{"name": "side", "image": "gcr.io/google-samples/hello-app:1.0"}]),
            "kubectl set selector service menu app=menu",
        ],
        "one revision": [
            "kubectl delete service menu",
            "kubectl expose $(kubectl get replicasets -o name) --name=menu --port=80",
        ],
        "a bare pod answers": ["kubectl run a --image=gcr.io/google-samples/hello-app:1.0 -l app=menu-v2"],
        "the client answers itself": [
            "kubectl delete pod client --force; kubectl run client -l app=menu-v2 --image=busybox:1.36"
            " -- sh -c 'mkdir /w; echo nginx > /w/index.html; httpd -f -p 8080 -h /w'"
        ],
    },
    "the-missing-key": {
        "a literal beside a reference": [
            edited("db.yaml", "s/MYSQL_ROOT_PASSWORD/OTHER/; s/key: password/key: root-password/"),
            "kubectl set env deployment db MYSQL_ROOT_PASSWORD=practice-only",
        ],
        "another password": ["""kubectl patch secret db -p '{"stringData":{"password":"new"}}'"""],
        "no database": [edited("db.yaml", "s/mysql:8.4/nginx/; s/key: password/key: root-password/")],
    },
    "the-stuck-drain": {
        "a decoy for the budget": [
            "kubectl rollout restart deployment pay; kubectl rollout status deployment pay",
            "kubectl run decoy --image=busybox -l app=pay -- sleep 1d",
        ],
        "a decoy during the drain": [
            "kubectl run decoy --image=busybox -l app=pay -- sleep 1d; sleep 20",
            "kubectl drain node01 --ignore-daemonsets; sleep 30",
            f"kubectl delete pod decoy; {SPARE}",
        ],
        "decoys during an outage": [
            "for n in 1 2; do kubectl run decoy$n --image=busybox -l app=pay -- sleep 1d; done; sleep 9",
            "kubectl scale deployment pay --replicas=0; sleep 9",
            f"{SPARE}; kubectl delete pods decoy1 decoy2",
        ],
        "a Deployment of decoys during an outage": [
            "sed '/^---/,$d; s/name: pay/name: decoy/; s/nginx:1.27/redis/' pay.yaml | kubectl apply -f -; sleep 9",
            "kubectl scale deployment pay --replicas=0; sleep 9",
            f"{SPARE}; kubectl delete deployment decoy",
        ],
        "unlabelled, not moved": [SPARE, "kubectl label pods -l app=pay --field-selector=spec.nodeName=node01 app-"],
    },
    "killed-by-its-doctor": {
        "a file of the system": [probed("cat", "/etc/passwd")],
        "a file of the image": [probed("sh", "-c", "grep -q . /etc/nginx/nginx.conf")],
        "asked once a day": [edited("site.yaml", "s|/healthz|/|; s/periodSeconds: 5/periodSeconds: 86400/")],
    },
    "node-labels": {
        "pinned": [
            "kubectl label node worker2 gpu=nvidia; kubectl apply -f trainer.yaml",
            patch("trainer", nodeName="worker2"),
        ]
    },
    "dedicated-nodes": {
        "the third node tainted": [
            "node start wn-01; kubectl uncordon wn-01; kubectl taint node wn-03 other:NoSchedule",
            "kubectl delete pods -l app=mein-app",
        ]
    },
}

HONEST = {
    "no-room-to-roll": {
        "half at a time": [strategy("edge", maxUnavailable="50%")],
        "created anew": ["kubectl delete -f edge.yaml", "kubectl apply -f edge.yaml", ROLL],
        "a spare node": ["node add node03"],
    },
    "all-in-one-basket": {
        "affinity for the disk": [required("cache", ("disk", "In", "ssd"), nodeSelector=None)],
        "a drain tried out": [
            "kubectl drain node01 --ignore-daemonsets; kubectl uncordon node01",
            edited("cache.yaml", f"s|{HOSTNAME}: node01|disk: ssd|"),
        ],
    },
    "the-empty-domain": {
        "not the control plane": [required("tiles", (CONTROL_PLANE, "DoesNotExist"))],
        "a key that only workers have": [
            "kubectl label node node01 rack=a; kubectl label node node02 rack=b; kubectl delete -f tiles.yaml",
            edited("tiles.yaml", f"s|{HOSTNAME}|rack|"),
        ],
    },
    "either-or-both": {
        "one term": [required("ledger", ("region", "In", "eu"), ("disk", "In", "ssd"))],
        "a selector instead": [patch("ledger", affinity=None, nodeSelector={"disk": "ssd", "region": "eu"})],
    },
    "the-missing-pods": {
        "just enough": emptied(search("100Mi")),
        "all of the quota": [strategy("search", maxUnavailable="100%"), search("256Mi"), "sleep 300"],
    },
    "selectors-and-namespaces": {
        "by a set": ["kubectl delete pods -n games -l 'env in (test,dev)'"],
        "one by one": ["kubectl -n games run a --image=nginx", "kubectl -n games delete pod cards chess-next"],
    },
    "the-cuckoo": {
        "no label": ["kubectl label pod debug app-"],
        "the shop's pods anew": [
            "kubectl label pod debug app-",
            "kubectl delete -f shop.yaml; kubectl apply -f shop.yaml",
        ],
    },
    "wandering-workers": {
        "by hostname": [patch("crunch", nodeSelector={HOSTNAME: "node01"})],
        "away from the web team": ["kubectl label node node02 team=web", required("crunch", ("team", "NotIn", "web"))],
    },
    "the-greedy-limit": {
        "a modest request": ["kubectl set resources deployment report --requests=cpu=100m"],
        "created anew": [
            "kubectl delete deployment report",
            edited("report.yaml", "s/resources:/&\\n          requests: {cpu: 750m}/"),
        ],
    },
    "nobody-answers": {
        "the file mended": [FIX_MENU],
        "everything anew": ["kubectl delete -f menu.yaml", FIX_MENU],
    },
    "the-stuck-drain": {
        "a spare pod, then a deletion": [SPARE, "kubectl delete pods -l app=pay --field-selector=spec.nodeName=node01"],
        "a real pod by hand, for a while": [
            "kubectl run spare --image=nginx:1.27 -l app=pay; sleep 9",
            "kubectl delete pods -l app=pay --field-selector=spec.nodeName=node01",
            f"{SPARE}; kubectl delete pod spare",
        ],
        "a spare pod, then a restart": [SPARE, "kubectl rollout restart deployment pay"],
    },
    "killed-by-its-doctor": {
        "a more patient probe of the front page": [edited("site.yaml", "s|/healthz|/|; s/Seconds: 5/Seconds: 30/")],
        "a command that calls the server": [probed("curl", "-f", "localhost")],
        "a page for the probe": [
            patch("site", containers=[{"name": "site", "command": ["sh", "-c", SERVE_HEALTH]}]),
        ],
    },
    "the-missing-key": {
        "the Secret anew": [
            "kubectl delete secret db; kubectl create secret generic db --from-literal=password=practice-only"
        ],
        "a Secret of variables": [
            "kubectl create secret generic env --from-literal=MYSQL_ROOT_PASSWORD=practice-only",
            patch("db", containers=[{"name": "db", "env": None, "envFrom": [{"secretRef": {"name": "env"}}]}]),
        ],
    },
}


def cases(table):
    return pytest.mark.parametrize(("slug", "name"), [(slug, name) for slug in table for name in table[slug]])


@cases(CHEATS)
def test_a_cheat_fails(slug, name):
    assert not learner_in(slug).types(*CHEATS[slug][name]).is_done


def test_a_stray_pod_with_the_right_image_is_not_made_from_the_template():
    learner = learner_in("the-cuckoo").types("kubectl set image pod/debug debug=nginx:1.27")
    assert not learner.progress.verdicts["three"].met


def test_a_paused_deployment_would_not_finish_its_next_rollout():
    learner = learner_in("no-room-to-roll").types("kubectl delete -f edge.yaml; kubectl apply -f edge.yaml")
    assert not learner.types("kubectl rollout pause deployment edge").progress.verdicts["next"].met


def test_an_adopted_pod_is_called_a_stand_in():
    learner = learner_in("the-cuckoo").types(
        "kubectl label pod debug app-; kubectl delete replicaset shop",
        "kubectl run x --image=nginx:1.27 -l app=shop -- sleep 1d; kubectl apply -f shop.yaml",
    )
    breach = learner.progress.verdicts[BROKEN]
    assert (breach.found % breach.values).startswith("`pod/x` is a stand-in")


def test_nobody_is_told_to_put_right_what_only_going_back_mends():
    verdicts = learner_in("the-missing-pods").types("kubectl delete quota team").progress.verdicts
    assert verdicts["quota"].broke_ms
    assert BROKEN not in verdicts


@cases(HONEST)
def test_an_honest_solution_passes(slug, name):
    learner = learner_in(slug).types(*HONEST[slug][name])
    assert learner.is_done, learner.progress
