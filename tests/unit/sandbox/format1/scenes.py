"""Sandboxes that both version 0.1 and today's code can play.

Run as a script with the Python of version 0.1 (commit e27ebed), this writes `scenes.zip`.
"""

import zipfile
from functools import cache
from pathlib import Path

from playground.course.running.start import start_sandbox
from playground.sandbox.inputs import Line

ARCHIVE = Path(__file__).with_name("scenes.zip")
WORKLOADS = """\
kubectl apply -f - <<'END'
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: writer}
spec:
  nodeSelector: {kubernetes.io/hostname: node01}
  initContainers:
  - name: prepare
    image: busybox
    command: [sh, -c, 'echo prepared > /scratch/first']
    volumeMounts: [{name: scratch, mountPath: /scratch}]
  containers:
  - name: writer
    image: busybox
    command: [sh, -c, 'i=0; while true; do i=$((i+1)); echo tick $i | tee -a /data/ticks; sleep 5; done']
    readinessProbe: {exec: {command: [cat, /scratch/first]}}
    volumeMounts:
    - {name: scratch, mountPath: /scratch}
    - {name: data, mountPath: /data}
    - {name: settings, mountPath: /settings}
    - {name: host, mountPath: /host}
  volumes:
  - {name: scratch, emptyDir: {}}
  - {name: data, persistentVolumeClaim: {claimName: data}}
  - {name: settings, configMap: {name: settings}}
  - {name: host, hostPath: {path: /srv/shared, type: DirectoryOrCreate}}
END"""
BUSY = [
    "kubectl create configmap settings --from-literal=colour=blue",
    WORKLOADS,
    "kubectl create deployment web --image=nginx --replicas=2; kubectl expose deployment web --port=80",
    "kubectl run crasher --image=busybox -- sh -c 'echo about to fail; exit 3'",
    "kubectl create cronjob minutely --image=busybox --schedule='* * * * *' -- echo hello",
    "sleep 20; node stop node02; sleep 70",
    r"""kubectl exec writer -- sh -c 'echo own > /tmp/own; echo shared > /host/note; printf "\001\377" > /data/raw'""",
    r"mkdir work; echo 学習者 > work/note; printf '\x00\x01\xff' > work/raw; ln -s note work/link; chmod 700 work/raw",
    "greeting=hello; export COLOUR=green; list=(a b); alias pods='kubectl get pods'; twice() { echo $1 $1; }; cd work",
    "kubectl port-forward service/web 8080:80 &",
]
SCENES = {
    "idle": [],
    "incomplete": ["echo 'one"],
    "editor": ["vi note; echo after"],
    "kubectl-edit": ["kubectl edit configmap settings"],
    "watch": ["watch kubectl get deployments"],
    "get-watch": ["kubectl get configmaps -w | grep -v root"],
    "logs-follow": ["kubectl logs writer -f --tail=1"],
    "pod-shell": ["kubectl exec -it writer -- sh", "cd /data; mine=kept"],
    "pod-command": ["kubectl exec -it writer -- sh", "tail -f /data/ticks"],
}
"""What is typed after `BUSY`."""


def play(scene):
    return _typed(_busy().copy(), SCENES[scene], scene)


def stored(scene):
    """The parts that version 0.1 dumped. The archive has a part only where it differs from the idle scene's."""
    with zipfile.ZipFile(ARCHIVE) as archive:
        paths = [path for folder in ("idle/", f"{scene}/") for path in archive.namelist() if path.startswith(folder)]
        return {path.partition("/")[2]: archive.read(path) for path in paths}


@cache
def _busy():
    return _typed(start_sandbox(None, seed=1, now_ms=1_767_225_600_000), BUSY, "busy")


def _typed(sandbox, lines, name):
    for index, line in enumerate(lines):
        outcome = sandbox.run(sandbox.cluster.now_ms, Line(line), f"{name}-{index}")
        assert outcome.status == 0, outcome
    return sandbox


if __name__ == "__main__":
    idle = play("idle").dump()
    with zipfile.ZipFile(ARCHIVE, "w") as archive:
        for scene in SCENES:
            for name, part in play(scene).dump().items():
                assert part[:2] == b"\x00\x01", "this is not version 0.1"
                if scene == "idle" or part != idle[name]:
                    archive.writestr(zipfile.ZipInfo(f"{scene}/{name}"), part)
