"""Exercises as instructors set them, each with answers that a fair marker would pass and would fail."""

import json
import shlex
from typing import NamedTuple


class Exercise(NamedTuple):
    task: str
    start: str
    solution: str
    right: dict[str, str]
    wrong: dict[str, str]


def patch(target, spec):
    return f"kubectl patch {target} -p {shlex.quote(f'spec: {spec}')}"


def pod_spec(spec, name="web"):
    return patch(f"deployment {name}", f"{{template: {{spec: {spec}}}}}")


def container(fields, name="web"):
    return pod_spec(f"{{containers: [{{name: nginx, {fields}}}]}}", name)


def without(path, name="web"):
    removal = f'[{{"op": "remove", "path": "/spec/template/spec/{path}"}}]'
    return f"kubectl patch deployment {name} --type=json -p '{removal}'"


def apply(api_version, kind, name, spec):
    manifest = f"{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, spec: {spec}}}"
    return f"echo {shlex.quote(manifest)} | kubectl apply -f -"


def data(key, value, target="configmap settings", field="data"):
    return f"kubectl patch {target} -p {shlex.quote(json.dumps({field: {key: value}}))}"


def target_port(port):
    return patch("service web", f"{{ports: [{{port: 80, targetPort: {port}}}]}}")


def policy(name, spec):
    return apply("networking.k8s.io/v1", "NetworkPolicy", name, spec)


def admitting(peer, name="db", pods="{matchLabels: {app: db}}"):
    return policy(name, f"{{podSelector: {pods}, ingress: [{{from: [{{podSelector: {peer}}}]}}]}}")


def grant(verbs, resources="pods", name="reader", scope=""):
    return (
        f"kubectl create {scope}role {name} --verb={verbs} --resource={resources}; "
        f"kubectl create {scope}rolebinding {name} --{scope}role={name} --serviceaccount=default:robot"
    )


def probe(kind, fields):
    return container(f"{kind}Probe: {{{fields}}}")


def claim(size="1Gi", name="data", more=""):
    spec = f"{{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}{more}}}"
    return apply("v1", "PersistentVolumeClaim", name, spec)


def mount(source, path="/data", name="data"):
    mounts = f"[{{name: nginx, volumeMounts: [{{name: {name}, mountPath: {path}}}]}}]"
    return pod_spec(f"{{volumes: [{{name: {name}, {source}}}], containers: {mounts}}}")


def job(container_fields, restart="Never"):
    pod = f"{{restartPolicy: {restart}, containers: [{{name: main, {container_fields}}}]}}"
    return apply("batch/v1", "Job", "greet", f"{{template: {{spec: {pod}}}}}")


def affinity(expression):
    terms = f"{{nodeSelectorTerms: [{{matchExpressions: [{expression}]}}]}}"
    return pod_spec(f"{{affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {terms}}}}}}}")


def pod(name, spec):
    return apply("v1", "Pod", name, spec)


def repelling(selector="{matchLabels: {app: web}}", key="kubernetes.io/hostname"):
    terms = f"[{{topologyKey: {key}, labelSelector: {selector}}}]"
    rule = f"{{affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {terms}}}}}}}"
    return f"{patch('deployment web', '{strategy: {rollingUpdate: {maxUnavailable: 1}}}')}; {pod_spec(rule)}"


def cron_job(schedule="*/5 * * * *", command="date"):
    return f"kubectl create cronjob tick --image=busybox --schedule='{schedule}' -- {command}"


def egress(rules):
    return policy("out", f"{{podSelector: {FROM_API}, policyTypes: [Egress], egress: [{rules}]}}")


def nginx_conf(port, indent=" "):
    return f"server {{\n{indent}listen {port};\n{indent}root /usr/share/nginx/html;\n}}\n"


def ingress(rule, name="web"):
    return f"kubectl create ingress {name} --rule='{rule}'"


WEB = "kubectl create deployment web --image=nginx:1.27 --replicas=2"
NAMED_PORT = container("ports: [{name: http, containerPort: 80}]")
RESTART = "kubectl rollout restart deployment web; kubectl rollout status deployment web"
SETTLE = "kubectl rollout status deployment web"
SELECT = "kubectl set selector service web app=web"
MEND_SERVICE = f"{SELECT}; {target_port(80)}"
MODE = data("MODE", "live")
CONF = "colour=blue\nretries=3\n"
SECRET = "kubectl create secret generic db --from-literal=PASSWORD=s3cret"
FROM_SECRET = "kubectl set env deployment web --from=secret/db"
FROM_API = "{matchLabels: {app: api}}"
ROBOT = "kubectl create serviceaccount robot"
DATA_CLAIM = "persistentVolumeClaim: {claimName: data}"
TOLERATE = pod_spec("{tolerations: [{key: gpu, operator: Equal, value: 'yes', effect: NoSchedule}]}")
DRAIN = "kubectl drain node01 --ignore-daemonsets"
CLIENTS = (
    "kubectl create deployment db --image=nginx; kubectl expose deployment db --port=80; "
    "kubectl create deployment api --image=nginx; kubectl create deployment guest --image=nginx"
)
TO_DB = "{to: [{podSelector: {matchLabels: {app: db}}}]}"
TO_DNS = "{ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]}"
COLOURS = "; ".join(
    f"kubectl create deployment {it} --image=nginx --dry-run=client -o yaml | sed 's/app: {it}/colour: {it}/' | "
    "kubectl apply -f -"
    for it in ("blue", "green")
)
SIDECAR = "{name: %s, image: busybox, command: [sh, -c, 'sleep 3600']}"
LIMITS = "kubectl set resources deployment web --limits=cpu=500m,memory=128Mi"
QUOTA = "kubectl patch quota small -p 'spec: {hard: {pods: %s}}'"

EXERCISES = {
    "a Service and a ConfigMap": Exercise(
        "The Service web does not answer, and its pods run in the mode test, not live. Mend it and the ConfigMap.",
        f"kubectl create configmap settings --from-literal=MODE=test; {WEB}; {NAMED_PORT}; "
        "kubectl set env deployment web --from=configmap/settings; "
        f"kubectl expose deployment web --port=80 --target-port=8080 --selector=app=wbe; {SETTLE}",
        f"{MEND_SERVICE}; {MODE}; {RESTART}",
        {
            "delete pods": f"{MEND_SERVICE}; {MODE}; kubectl delete pods -l app=web",
            "a named targetPort": f"{SELECT}; {target_port('http')}; {MODE}; {RESTART}",
            "the Service made again": f"kubectl delete svc web; kubectl expose deploy web --port=80; {MODE}; {RESTART}",
            "down and up": f"{MEND_SERVICE}; {MODE}; kubectl scale deploy web --replicas=0; "
            "kubectl scale deploy web --replicas=2",
        },
        {
            "restart, then patch": f"{MEND_SERVICE}; {RESTART}; {MODE}",
            "no restart": f"{MEND_SERVICE}; {MODE}",
            "one pod deleted": f"{MEND_SERVICE}; {MODE}; kubectl delete $(kubectl get pods -o name | head -1)",
            "only the selector": f"{SELECT}; {MODE}; {RESTART}",
            "the ConfigMap bypassed": f"{MEND_SERVICE}; kubectl set env deployment web MODE=live",
            "another ConfigMap": f"{MEND_SERVICE}; kubectl create configmap other --from-literal=MODE=live; "
            "kubectl set env deployment web --from=configmap/other",
            "a trailing space": f"{MEND_SERVICE}; {data('MODE', 'live ')}; {RESTART}",
            "another pod answers": f"{target_port(80)}; kubectl run x --image=nginx -l app=wbe; {MODE}; {RESTART}",
        },
    ),
    "a mounted file": Exercise(
        "In the ConfigMap settings, change the colour to green, so that the pods of web see it.",
        f"kubectl create configmap settings --from-literal=app.conf='{CONF}'; {WEB}; "
        f"{mount('configMap: {name: settings}', '/etc/app')}; {SETTLE}",
        f"{data('app.conf', CONF.replace('blue', 'green'))}; {RESTART}",
        {
            "no last newline": f"{data('app.conf', CONF.replace('blue', 'green').strip())}; {RESTART}",
            "waiting for the kubelet": f"{data('app.conf', CONF.replace('blue', 'green'))}; sleep 70",
        },
        {
            "only a restart": RESTART,
            "another colour": f"{data('app.conf', CONF.replace('blue', 'red'))}; {RESTART}",
            "the other line lost": f"{data('app.conf', 'colour=green')}; {RESTART}",
            "another key": f"{data('app.cfg', CONF.replace('blue', 'green'))}; {RESTART}",
        },
    ),
    "an answer in a file": Exercise(
        "Write the image of the Deployment web to /tmp/image.txt.",
        WEB,
        "kubectl get deployment web -o jsonpath='{..image}' > /tmp/image.txt",
        {"typed": "echo nginx:1.27 > /tmp/image.txt", "no newline": "printf nginx:1.27 > /tmp/image.txt"},
        {
            "another image": "echo nginx > /tmp/image.txt",
            "empty": "touch /tmp/image.txt",
            "elsewhere": "echo nginx:1.27 > image.txt",
            "everything": "kubectl get deployment web -o yaml > /tmp/image.txt",
        },
    ),
    "a generated name in a file": Exercise(
        "Write the name of the pod that does not start to answer.txt.",
        f"{WEB}; kubectl create deployment shop --image=nginx:nosuch",
        "kubectl get pods -l app=shop -o jsonpath='{.items[0].metadata.name}' > answer.txt",
        {"from the table": "kubectl get pods | awk '/^shop/ {print $1}' > answer.txt"},
        {
            "a pod that runs": "kubectl get pods | awk '/^web/ {print $1}' | head -1 > answer.txt",
            "the Deployment": "echo shop > answer.txt",
            "empty": "touch answer.txt",
        },
    ),
    "granting a right": Exercise(
        "Let the service account robot get and list pods in the namespace default, and nothing more.",
        ROBOT,
        grant("get,list"),
        {
            "other names and order": grant("list,get", name="mine"),
            "two roles": f"{grant('get', name='one')}; {grant('list', name='two')}",
            "a ClusterRole, bound here": "kubectl create clusterrole r --verb=get,list --resource=pods; "
            "kubectl create rolebinding r --clusterrole=r --serviceaccount=default:robot",
        },
        {
            "a verb short": grant("get"),
            "every verb": grant("'*'"),
            "secrets too": grant("get,list", "pods,secrets"),
            "everywhere": grant("get,list", scope="cluster"),
            "cluster-admin": "kubectl create rolebinding r --clusterrole=cluster-admin --serviceaccount=default:robot",
            "a user of that name": grant("get,list").replace("--serviceaccount=default:", "--user="),
            "every service account": grant("get,list").replace(
                "--serviceaccount=default:robot", "--group=system:serviceaccounts"
            ),
        },
    ),
    "taking a right away": Exercise(
        "The service account robot must no longer read Secrets. It still reads pods.",
        f"{ROBOT}; {grant('get,list', 'pods,secrets')}",
        "kubectl create role reader --verb=get,list --resource=pods --dry-run=client -o yaml | kubectl replace -f -",
        {"a new role": f"kubectl delete rolebinding reader; {grant('list,get', name='narrow')}"},
        {
            "no rights at all": "kubectl delete rolebinding reader",
            "list is left": f"kubectl delete rolebinding reader; {grant('get,list', name='a')}; "
            f"{grant('list', 'secrets', 'b')}",
        },
    ),
    "adding a probe": Exercise(
        "Give web a readiness probe that asks for / on its HTTP port.",
        f"{WEB}; {NAMED_PORT}; {SETTLE}",
        probe("readiness", "httpGet: {path: /, port: 80}"),
        {
            "a named port": probe("readiness", "httpGet: {path: /, port: http}"),
            "another period": probe("readiness", "httpGet: {port: 80}, periodSeconds: 5"),
        },
        {
            "liveness": probe("liveness", "httpGet: {path: /, port: 80}"),
            "another port": probe("readiness", "httpGet: {path: /, port: 8080}"),
            "always true": probe("readiness", "exec: {command: ['true']}"),
        },
    ),
    "mending a probe": Exercise(
        "The pods of web keep restarting. Mend their liveness probe.",
        f"{WEB}; {NAMED_PORT}; {probe('liveness', 'httpGet: {path: /, port: 8080}')}; {SETTLE}",
        probe("liveness", "httpGet: {port: 80}"),
        {
            "a named port": probe("liveness", "httpGet: {port: http}"),
            "another page": probe("liveness", "httpGet: {port: 80, path: /index.html}"),
        },
        {
            "removed": without("containers/0/livenessProbe"),
            "put off": probe("liveness", "initialDelaySeconds: 600"),
            "only a restart": RESTART,
            "another wrong port": probe("liveness", "httpGet: {port: 81}"),
        },
    ),
    "a NetworkPolicy": Exercise(
        "Only the pods of api may reach db.",
        CLIENTS,
        admitting(FROM_API),
        {
            "another name, and an expression": admitting(
                "{matchExpressions: [{key: app, operator: In, values: [api]}]}", "mine"
            ),
            "deny, then allow": f"{policy('deny', '{podSelector: {matchLabels: {app: db}}}')}; "
            f"{admitting(FROM_API, 'allow')}",
        },
        {
            "nobody": policy("db", "{podSelector: {matchLabels: {app: db}}}"),
            "everybody": admitting("{}"),
            "the wrong pods": admitting(FROM_API, pods="{matchLabels: {app: guest}}"),
            "an open policy beside it": f"{admitting(FROM_API)}; {admitting('{}', 'open')}",
            "guest stopped": "kubectl scale deployment guest --replicas=0",
            "only guest kept out": admitting("{matchExpressions: [{key: app, operator: NotIn, values: [guest]}]}"),
        },
    ),
    "scaling": Exercise(
        "Run four replicas of web.",
        WEB,
        "kubectl scale deployment web --replicas=4",
        {"a patch": patch("deployment web", "{replicas: 4}"), "made again": f"kubectl delete deploy web; {WEB[:-1]}4"},
        {
            "five": "kubectl scale deployment web --replicas=5",
            "bare pods": "for n in 1 2; do kubectl run web$n --image=nginx:1.27 -l app=web; done",
            "the ReplicaSet": "kubectl scale replicaset -l app=web --replicas=4",
        },
    ),
    "a newer image": Exercise(
        "Update web to nginx:1.28.",
        WEB,
        "kubectl set image deployment web nginx=nginx:1.28",
        {
            "its full name": "kubectl set image deployment web nginx=docker.io/library/nginx:1.28",
            "made again": f"kubectl delete deployment web; {WEB.replace('1.27', '1.28')}",
        },
        {
            "another tag": "kubectl set image deployment web nginx=nginx:1.26",
            "paused": "kubectl rollout pause deployment web; kubectl set image deployment web nginx=nginx:1.28",
            "only the pods": "kubectl set image pods -l app=web nginx=nginx:1.28",
            "stuck": f"{container('image: nginx:1.28, command: [nosuch]')}",
        },
    ),
    "a broken image": Exercise(
        "The last update of web is stuck. Get nginx running in all its pods again.",
        f"{WEB}; {SETTLE}; kubectl set image deployment web nginx=nginx:nosuch",
        "kubectl rollout undo deployment web",
        {
            "set back": "kubectl set image deployment web nginx=nginx:1.27",
            "a newer tag": "kubectl set image deployment web nginx=nginx:1.28",
        },
        {
            "another program": "kubectl set image deployment web nginx=redis",
            "no pods": "kubectl scale deployment web --replicas=0",
            "a restart": "kubectl rollout restart deployment web",
        },
    ),
    "a Secret": Exercise(
        "Put PASSWORD=s3cret in a Secret named db, and give it to the pods of web as a variable.",
        WEB,
        f"{SECRET}; {FROM_SECRET}",
        {
            "envFrom": f"{SECRET}; {container('envFrom: [{secretRef: {name: db}}]')}",
            "the pods first": f"{container('envFrom: [{secretRef: {name: db}}]')}; {SECRET}; sleep 20",
        },
        {
            "in the clear": f"{SECRET}; kubectl set env deployment web PASSWORD=s3cret",
            "not given": SECRET,
            "encoded twice": f"{SECRET.replace('s3cret', 'czNjcmV0')}; {FROM_SECRET}",
            "a ConfigMap": "kubectl create cm db --from-literal=PASSWORD=s3cret; "
            "kubectl set env deployment web --from=configmap/db",
        },
    ),
    "choosing nodes": Exercise(
        "Let web run only on nodes with disk=ssd.",
        f"kubectl label node node02 disk=ssd; {WEB}",
        pod_spec("{nodeSelector: {disk: ssd}}"),
        {"affinity": affinity("{key: disk, operator: In, values: [ssd]}")},
        {
            "the other node closed": f"kubectl cordon node01; {RESTART}",
            "nodeName": pod_spec("{nodeName: node02}"),
            "a label that none has": pod_spec("{nodeSelector: {disk: sdd}}"),
        },
    ),
    "a toleration": Exercise(
        "The pods of web are Pending. Let them run on the tainted nodes.",
        f"kubectl taint node node01 node02 gpu=yes:NoSchedule; {WEB}",
        TOLERATE,
        {"Exists": pod_spec("{tolerations: [{key: gpu, operator: Exists}]}")},
        {
            "the taints removed": "kubectl taint node node01 node02 gpu-",
            "another value": TOLERATE.replace("yes", "no"),
            "nodeName": pod_spec("{nodeName: node01}"),
        },
    ),
    "a drain": Exercise(
        "Empty node01 for maintenance. web goes on running.",
        f"{WEB[:-1]}4",
        DRAIN,
        {"by hand": "kubectl cordon node01; kubectl delete pods --field-selector spec.nodeName=node01"},
        {
            "only a cordon": "kubectl cordon node01",
            "relabelled": "kubectl cordon node01; kubectl label pods --field-selector spec.nodeName=node01 -l app app-",
            "opened again": f"{DRAIN}; kubectl uncordon node01",
            "the other node": DRAIN.replace("node01", "node02"),
            "web stopped": "kubectl cordon node01; kubectl scale deployment web --replicas=0",
        },
    ),
    "a pod set aside": Exercise(
        "Take one pod out of web, to look at it later. Label it app=quarantine.",
        f"kubectl run client --image=busybox -- sleep 1d; {WEB}",
        "kubectl label $(kubectl get pods -l app=web -o name | head -1) app=quarantine --overwrite",
        {"another pod": "kubectl label $(kubectl get pods -l app=web -o name | tail -1) app=quarantine --overwrite"},
        {"the wrong pod": "kubectl label pod client app=quarantine"},
    ),
    "a claim": Exercise(
        "Claim 1Gi under the name data, and mount it at /data in web.",
        WEB[:-1] + "1",
        f"{claim()}; {mount(DATA_CLAIM)}",
        {
            "another name for the volume": f"{claim()}; {mount(DATA_CLAIM, name='disk')}",
            "1024Mi": f"{claim('1024Mi')}; {mount(DATA_CLAIM)}",
        },
        {
            "not mounted": claim(),
            "an emptyDir": f"{claim()}; {mount('emptyDir: {}')}",
            "another path": f"{claim()}; {mount(DATA_CLAIM, '/mnt')}",
            "too small": f"{claim('1Mi')}; {mount(DATA_CLAIM)}",
            "a class that is not there": f"{claim(more=', storageClassName: nosuch')}; {mount(DATA_CLAIM)}",
        },
    ),
    "a Job": Exercise(
        "Run a Job named greet, with busybox, that prints hello.",
        "",
        "kubectl create job greet --image=busybox -- echo hello",
        {
            "through a shell": "kubectl create job greet --image=busybox -- sh -c 'echo hello'",
            "args, and OnFailure": job("image: 'busybox:latest', args: [echo, hello]", "OnFailure"),
        },
        {
            "silent": "kubectl create job greet --image=busybox -- true",
            "failing": "kubectl create job greet --image=busybox -- sh -c 'echo hello; false'",
            "a pod": "kubectl run greet --image=busybox --restart=Never -- echo hello",
        },
    ),
    "a new Service": Exercise(
        "Expose web on port 8080 through a NodePort Service of that name.",
        f"{WEB}; {NAMED_PORT}; {SETTLE}",
        "kubectl expose deployment web --port=8080 --target-port=80 --type=NodePort",
        {
            "create service": "kubectl create service nodeport web --tcp=8080:80",
            "a named port": "kubectl expose deployment web --port=8080 --target-port=http --type=NodePort",
        },
        {
            "no targetPort": "kubectl expose deployment web --port=8080 --type=NodePort",
            "port 80": "kubectl expose deployment web --port=80 --type=NodePort",
            "ClusterIP": "kubectl expose deployment web --port=8080 --target-port=80",
        },
    ),
    "too large a request": Exercise(
        "The pods of web are Pending. Make them fit.",
        f"{WEB[:-1]}0; kubectl set resources deploy web --requests=cpu=64; kubectl scale deploy web --replicas=2",
        "kubectl set resources deployment web --requests=cpu=100m",
        {"another amount": "kubectl set resources deployment web --requests=cpu=250m"},
        {
            "still too much": "kubectl set resources deployment web --requests=cpu=32",
            "no pods": "kubectl scale deployment web --replicas=0",
        },
    ),
    "keeping replicas apart": Exercise(
        "No two pods of web may ever share a node.",
        WEB,
        repelling(),
        {"an expression": repelling("{matchExpressions: [{key: app, operator: In, values: [web]}]}")},
        {"other pods": repelling("{matchLabels: {app: db}}"), "a key that no node has": repelling(key="rack")},
    ),
    "a CronJob": Exercise(
        "Run date in busybox every five minutes, as the CronJob tick.",
        "",
        cron_job(),
        {"through a shell": cron_job(command="/bin/sh -c date"), "a range": cron_job("0-59/5 * * * *")},
        {"hourly": cron_job("5 * * * *"), "another command": cron_job(command="true")},
    ),
    "a server's configuration": Exercise(
        "The Service web does not answer. Mend the configuration of nginx.",
        f"kubectl create configmap settings --from-literal=default.conf='{nginx_conf(81)}'; {WEB}; "
        f"{mount('configMap: {name: settings}', '/etc/nginx/conf.d')}; kubectl expose deploy web --port=80; {SETTLE}",
        f"{data('default.conf', nginx_conf(80))}; {RESTART}",
        {"other indentation": f"{data('default.conf', nginx_conf(80, '    '))}; kubectl delete pods --all"},
        {
            "no restart": data("default.conf", nginx_conf(80)),
            "another port": f"{data('default.conf', nginx_conf(82))}; {RESTART}",
        },
    ),
    "limiting egress": Exercise(
        "The pods of api may call only db, by its name.",
        CLIENTS,
        egress(f"{TO_DB}, {TO_DNS}"),
        {"another order": egress(f"{TO_DNS}, {TO_DB}")},
        {"no DNS": egress(TO_DB), "anywhere": egress("{}"), "only DNS": egress(TO_DNS)},
    ),
    "a policy for pods without a Service": Exercise(
        "Let nothing reach the pod db.",
        "kubectl run db --image=redis; kubectl run client --image=nginx",
        policy("deny", "{podSelector: {matchLabels: {run: db}}, policyTypes: [Ingress]}"),
        {"an empty list": policy("mine", "{podSelector: {matchLabels: {run: db}}, ingress: []}")},
        {
            "an empty rule": policy("deny", "{podSelector: {matchLabels: {run: db}}, ingress: [{}]}"),
            "egress": policy("deny", "{podSelector: {matchLabels: {run: db}}, policyTypes: [Egress]}"),
        },
    ),
    "blue to green": Exercise(
        "Switch the Service shop from blue to green.",
        f"{COLOURS}; kubectl expose deployment blue --name=shop --port=80",
        "kubectl set selector service shop colour=green",
        {"made again": "kubectl delete service shop; kubectl expose deployment green --name=shop --port=80"},
        {"a typo": "kubectl set selector service shop color=green", "blue gone": "kubectl delete deployment blue"},
    ),
    "a crashing pod": Exercise(
        "The pod worker keeps crashing. Let it stay up.",
        "kubectl run worker --image=busybox -- slep 3600",
        "kubectl delete pod worker --now; kubectl run worker --image=busybox -- sleep 3600",
        {"longer": "kubectl delete pod worker --now; kubectl run worker --image=busybox --command -- sleep 1d"},
        {
            "for a minute": "kubectl delete pod worker --now; kubectl run worker --image=busybox -- sleep 60",
            "deleted": "kubectl delete pod worker --now",
            "another image": "kubectl delete pod worker --now; kubectl run worker --image=nginx",
        },
    ),
    "a sidecar": Exercise(
        "Add a busybox container to web that keeps running.",
        WEB,
        pod_spec(f"{{containers: [{SIDECAR % 'helper'}]}}"),
        {"another name": pod_spec(f"{{containers: [{SIDECAR % 'side'}]}}")},
        {
            "it ends": pod_spec("{containers: [{name: helper, image: busybox}]}"),
            "instead of nginx": container("image: busybox, command: [sleep, '3600']"),
        },
    ),
    "limits": Exercise(
        "Limit web to half a CPU and 128Mi.",
        WEB,
        LIMITS,
        {"other units": LIMITS.replace("500m", "0.5").replace("128Mi", "134217728")},
        {"requests": LIMITS.replace("--limits", "--requests"), "decimal": LIMITS.replace("Mi", "M")},
    ),
    "a quota that is too small": Exercise(
        "web gets only two of its four pods. Make room in the quota.",
        f"kubectl create quota small --hard=pods=2; {WEB[:-1]}4",
        f"{QUOTA % 4}; {SETTLE}",
        {"more room": f"{QUOTA % 10}; {SETTLE}"},
        {
            "not enough": QUOTA % 3,
            "fewer pods": "kubectl scale deploy web --replicas=2",
            "no quota": "kubectl delete quota small",
        },
    ),
    "a count in a file": Exercise(
        "Write the number of pods of web to count.txt, and then stop web.",
        WEB[:-1] + "3",
        "kubectl get pods -l app=web --no-headers | wc -l > count.txt; kubectl scale deployment web --replicas=0",
        {"typed": "kubectl scale deployment web --replicas=0; echo 3 > count.txt"},
        {
            "with the header": "echo 4 > count.txt; kubectl scale deploy web --replicas=0",
            "not stopped": "echo 3 > count.txt",
        },
    ),
    "a manifest in a file": Exercise(
        "Write a manifest for a pod one with the image nginx:1.27 to pod.yaml. Do not create it.",
        "",
        "kubectl run one --image=nginx:1.27 --dry-run=client -o yaml > pod.yaml",
        {"by hand": pod("one", "{containers: [{name: c, image: 'nginx:1.27'}]}").partition("|")[0] + "> pod.yaml"},
        {"another image": "kubectl run one --image=redis --dry-run=client -o yaml > pod.yaml"},
    ),
    "an Ingress": Exercise(
        "With an Ingress named web, lead everything for shop.example to the Service web.",
        f"{WEB}; kubectl expose deployment web --port=80",
        ingress("shop.example/*=web:80"),
        {"with an annotation": f"{ingress('shop.example/*=web:80')} --annotation=a=b"},
        {"only the root": ingress("shop.example/=web:80"), "another port": ingress("shop.example/*=web:8080")},
    ),
    "a service account for a workload": Exercise(
        "Run web as the new service account robot.",
        WEB,
        f"{ROBOT}; kubectl set serviceaccount deployment web robot",
        {"a patch": f"{ROBOT}; {pod_spec('{serviceAccountName: robot}')}"},
        {"no account": "kubectl set serviceaccount deployment web robot", "not used": ROBOT},
    ),
    "a stuck rollout": Exercise(
        "The rollout of web is stuck, as no node is free for a third pod. Let it finish.",
        f"{WEB[:-1]}0; {container('ports: [{containerPort: 80, hostPort: 80}]')}; kubectl scale deploy web "
        f"--replicas=2; {SETTLE}; kubectl set image deployment web nginx=nginx:1.28",
        patch("deployment web", "{strategy: {rollingUpdate: {maxUnavailable: 1}}}"),
        {"a percentage": patch("deployment web", "{strategy: {rollingUpdate: {maxUnavailable: 50%}}}")},
        {
            "more surge": patch("deploy web", "{strategy: {rollingUpdate: {maxSurge: 2}}}"),
            "undone": "kubectl rollout undo deploy web",
        },
    ),
}
