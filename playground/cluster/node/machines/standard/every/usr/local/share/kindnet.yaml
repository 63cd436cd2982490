apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    k8s-app: kindnet
  name: kindnet
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: kindnet
  template:
    metadata:
      labels:
        k8s-app: kindnet
    spec:
      automountServiceAccountToken: false
      containers:
      - image: docker.io/kindest/kindnetd:v20250512-df8de77b
        name: kindnet-cni
        volumeMounts:
        - mountPath: /etc/cni/net.d
          name: cni-cfg
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      tolerations:
      - operator: Exists
      volumes:
      - hostPath:
          path: /etc/cni/net.d
          type: DirectoryOrCreate
        name: cni-cfg
