"""What is typed in the stored sandboxes. It imports nothing, so version 0.1 can read it too."""

SEED, NOW_MS = 1, 1_767_225_600_000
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
    'kubectl run crasher --image=busybox --overrides=\'{"spec":{"nodeName":"node02"}}\' '
    "-- sh -c 'echo about to fail; exit 3'",
    "kubectl create cronjob minutely --image=busybox --schedule='* * * * *' -- echo hello",
    # A tie between nodes would be broken by dice, which each version has rolled a different number of times.
    "kubectl patch cronjob minutely -p 'spec: {jobTemplate: {spec: {template: {spec: {nodeName: node01}}}}}'",
    "sleep 30; node stop node02; sleep 60",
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
