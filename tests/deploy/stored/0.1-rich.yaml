class: /en/teach/classes/1/
board: /en/teach/assignments/1/
published: annotations_9s5x6xee
draft: a-shop_exgj68az
sandboxes:
  busy:
    cookie: playground_session=qvpqmzbqb8ebwyh6opb730u883e1pfo4
    socket: /en/sandbox/socket/
    answers:
    - send:
        type: line
        text: pods -o wide --show-labels; kubectl get nodes,jobs,pvc,endpointslices
      printed: |
        NAME                      READY   STATUS             RESTARTS      AGE   IP           NODE     NOMINATED NODE   READINESS GATES   LABELS
        crasher                   0/1     CrashLoopBackOff   2 (78s ago)   90s   10.244.0.6   node02   <none>           <none>            run=crasher
        minutely-29978227-6hqmc   0/1     Completed          0             76s   10.244.0.8   node01   <none>           <none>            batch.kubernetes.io/controller-uid=7d4946b7-54ad-4597-aad1-6e1b5690197c,batch.kubernetes.io/job-name=minutely-29978227,controller-uid=7d4946b7-54ad-4597-aad1-6e1b5690197c,job-name=minutely-29978227
        minutely-29978228-789jk   0/1     Completed          0             16s   10.244.0.9   node01   <none>           <none>            batch.kubernetes.io/controller-uid=bb01f7ef-6ce8-451d-8580-e7b4778b0cba,batch.kubernetes.io/job-name=minutely-29978228,controller-uid=bb01f7ef-6ce8-451d-8580-e7b4778b0cba,job-name=minutely-29978228
        web-6d94d47468-krcc7      1/1     Running            0             90s   10.244.0.4   node02   <none>           <none>            app=web,pod-template-hash=6d94d47468
        web-6d94d47468-x9h2s      1/1     Running            0             90s   10.244.0.5   node01   <none>           <none>            app=web,pod-template-hash=6d94d47468
        writer                    1/1     Running            0             90s   10.244.0.7   node01   <none>           <none>            <none>
        NAME                STATUS     ROLES           AGE   VERSION
        node/controlplane   Ready      control-plane   95s   v1.34.3
        node/node01         Ready      <none>          95s   v1.34.3
        node/node02         NotReady   <none>          95s   v1.34.3

        NAME                          STATUS     COMPLETIONS   DURATION   AGE
        job.batch/minutely-29978227   Complete   1/1           2s         76s
        job.batch/minutely-29978228   Complete   1/1           2s         16s

        NAME                         STATUS   VOLUME                                     CAPACITY   ACCESS MODES   STORAGECLASS   VOLUMEATTRIBUTESCLASS   AGE
        persistentvolumeclaim/data   Bound    pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi        RWO            standard       <unset>                 90s

        NAME                                        ADDRESSTYPE   PORTS   ENDPOINTS               AGE
        endpointslice.discovery.k8s.io/kubernetes   IPv4          6443    10.0.0.10               95s
        endpointslice.discovery.k8s.io/web-dbs64    IPv4          80      10.244.0.4,10.244.0.5   90s
      status: 0
    - send:
        type: line
        text: kubectl get events --field-selector involvedObject.name=crasher
      printed: |
        LAST SEEN   TYPE      REASON      OBJECT        MESSAGE
        90s         Normal    Scheduled   pod/crasher   Successfully assigned default/crasher to node02
        78s         Normal    Pulling     pod/crasher   Pulling image "busybox"
        78s         Normal    Pulled      pod/crasher   Successfully pulled image "busybox" in 812ms (812ms including waiting). Image size: 2097152 bytes.
        78s         Normal    Created     pod/crasher   Created container: crasher
        78s         Normal    Started     pod/crasher   Started container crasher
        77s         Warning   BackOff     pod/crasher   Back-off restarting failed container crasher in pod crasher_default(d031e1ad-0ac2-4098-98e9-a40e4add186a)
      status: 0
    - send:
        type: line
        text: kubectl get pod crasher -o yaml; kubectl logs crasher; why pod crasher
      printed: |
        apiVersion: v1
        kind: Pod
        metadata:
          creationTimestamp: "2026-12-31T05:06:46Z"
          generation: 1
          labels:
            run: crasher
          name: crasher
          namespace: default
          resourceVersion: "224"
          uid: d031e1ad-0ac2-4098-98e9-a40e4add186a
        spec:
          containers:
          - args:
            - sh
            - -c
            - echo about to fail; exit 3
            image: busybox
            imagePullPolicy: Always
            name: crasher
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            volumeMounts:
            - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
              name: kube-api-access-x5jmb
              readOnly: true
          dnsPolicy: ClusterFirst
          enableServiceLinks: true
          nodeName: node02
          preemptionPolicy: PreemptLowerPriority
          priority: 0
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          serviceAccount: default
          serviceAccountName: default
          terminationGracePeriodSeconds: 30
          tolerations:
          - effect: NoExecute
            key: node.kubernetes.io/not-ready
            operator: Exists
            tolerationSeconds: 300
          - effect: NoExecute
            key: node.kubernetes.io/unreachable
            operator: Exists
            tolerationSeconds: 300
          volumes:
          - name: kube-api-access-x5jmb
            projected:
              defaultMode: 420
              sources:
              - serviceAccountToken:
                  expirationSeconds: 3607
                  path: token
              - configMap:
                  items:
                  - key: ca.crt
                    path: ca.crt
                  name: kube-root-ca.crt
              - downwardAPI:
                  items:
                  - fieldRef:
                      apiVersion: v1
                      fieldPath: metadata.namespace
                    path: namespace
        status:
          conditions:
          - lastProbeTime: null
            lastTransitionTime: "2026-12-31T05:06:47Z"
            observedGeneration: 1
            status: "True"
            type: PodReadyToStartContainers
          - lastProbeTime: null
            lastTransitionTime: "2026-12-31T05:06:46Z"
            observedGeneration: 1
            status: "True"
            type: Initialized
          - lastProbeTime: null
            lastTransitionTime: "2026-12-31T05:06:46Z"
            message: 'containers with unready status: [crasher]'
            observedGeneration: 1
            reason: ContainersNotReady
            status: "False"
            type: Ready
          - lastProbeTime: null
            lastTransitionTime: "2026-12-31T05:06:46Z"
            message: 'containers with unready status: [crasher]'
            observedGeneration: 1
            reason: ContainersNotReady
            status: "False"
            type: ContainersReady
          - lastProbeTime: null
            lastTransitionTime: "2026-12-31T05:06:46Z"
            observedGeneration: 1
            status: "True"
            type: PodScheduled
          containerStatuses:
          - containerID: containerd://45ffaf00154993a45ff2c697d04377d087dda9213138c4cc8d5efe0ab0f29ca3
            image: docker.io/library/busybox:latest
            imageID: docker.io/library/busybox@sha256:de68ccc327e508f44a3a150fc877a442581bb03dd53e24b418fbc425ece79d52
            lastState:
              terminated:
                containerID: containerd://45ffaf00154993a45ff2c697d04377d087dda9213138c4cc8d5efe0ab0f29ca3
                exitCode: 3
                finishedAt: "2026-12-31T05:06:58Z"
                reason: Error
                startedAt: "2026-12-31T05:06:58Z"
            name: crasher
            ready: false
            restartCount: 2
            started: false
            state:
              waiting:
                message: back-off 20s restarting failed container=crasher pod=crasher_default(d031e1ad-0ac2-4098-98e9-a40e4add186a)
                reason: CrashLoopBackOff
          hostIP: 10.0.0.12
          hostIPs:
          - ip: 10.0.0.12
          observedGeneration: 1
          phase: Running
          podIP: 10.244.0.6
          podIPs:
          - ip: 10.244.0.6
          qosClass: BestEffort
          startTime: "2026-12-31T05:06:46Z"
        Error from server: Get "https://10.0.0.12:10250/containerLogs/default/crasher/crasher": dial tcp 10.0.0.12:10250: i/o timeout
        When the pod was placed, `node02` had the highest score.

          controlplane  ✗ The pod does not tolerate the taint `node-role.kubernetes.io/control-plane:NoSchedule`.
          node01        ✓ Score 380 = TaintToleration 300 + NodeResourcesFit 80
        → node02        ✓ Score 385 = TaintToleration 300 + NodeResourcesFit 85

        The scheduler would not put this pod on `node02` now, but it never moves a placed pod.
        The pod does not tolerate the taint `node.kubernetes.io/unreachable:NoSchedule`.

        How it came about:
          You ran `kubectl run crasher --image=busybox -- sh -c 'echo about to fail; exit 3'`.
          Pod `crasher` was created.
      status: 0
    - send:
        type: line
        text: kubectl logs writer; kubectl exec writer -- cat /tmp/own /host/note /scratch/first /settings/colour /data/ticks
      printed: |
        Defaulted container "writer" out of: writer, prepare (init)
        tick 1
        tick 2
        tick 3
        tick 4
        tick 5
        tick 6
        tick 7
        tick 8
        tick 9
        tick 10
        tick 11
        tick 12
        tick 13
        tick 14
        tick 15
        tick 16
        tick 17
        tick 18
        Defaulted container "writer" out of: writer, prepare (init)
        own
        shared
        prepared
        bluetick 1
        tick 2
        tick 3
        tick 4
        tick 5
        tick 6
        tick 7
        tick 8
        tick 9
        tick 10
        tick 11
        tick 12
        tick 13
        tick 14
        tick 15
        tick 16
        tick 17
        tick 18
      status: 0
    - send:
        type: line
        text: kubectl exec writer -- base64 /data/raw
      printed: |
        Defaulted container "writer" out of: writer, prepare (init)
        Af8=
      status: 0
    - send:
        type: line
        text: cat link; base64 raw; stat -c %a raw; md5sum all-bytes; ls -t; pwd
      printed: |
        学習者
        Af8=
        700
        e2c865db4162bed963bfaa9ef6ac18f0  all-bytes
        all-bytes
        link
        raw
        note
        /home/learner/work
      status: 0
    - send:
        type: line
        text: twice $greeting; echo $COLOUR ${list[1]}; history | head -3
      printed: |
        hello hello
        green b
            1  kubectl create configmap settings --from-literal=colour=blue
            2  kubectl apply -f - <<'END'
        apiVersion: v1
      status: 0
    - send:
        type: line
        text: curl -s localhost:8080 | head -4
      printed: |
        <!DOCTYPE html>
        <html>
        <head>
        <title>Welcome to nginx!</title>
      status: 0
    - send:
        type: line
        text: sleep 65; kubectl get pods,jobs
      printed: |
        NAME                          READY   STATUS             RESTARTS        AGE
        pod/crasher                   0/1     CrashLoopBackOff   2 (2m23s ago)   2m35s
        pod/minutely-29978227-6hqmc   0/1     Completed          0               2m21s
        pod/minutely-29978228-789jk   0/1     Completed          0               81s
        pod/minutely-29978229-md9l6   0/1     Completed          0               21s
        pod/web-6d94d47468-krcc7      1/1     Running            0               2m35s
        pod/web-6d94d47468-x9h2s      1/1     Running            0               2m35s
        pod/writer                    1/1     Running            0               2m35s

        NAME                          STATUS     COMPLETIONS   DURATION   AGE
        job.batch/minutely-29978227   Complete   1/1           2s         2m21s
        job.batch/minutely-29978228   Complete   1/1           2s         81s
        job.batch/minutely-29978229   Complete   1/1           2s         21s
      status: 0
    - send:
        type: line
        text: kubectl logs writer; kubectl exec writer -- cat /tmp/own /host/note /scratch/first /settings/colour /data/ticks
      printed: |
        Defaulted container "writer" out of: writer, prepare (init)
        tick 1
        tick 2
        tick 3
        tick 4
        tick 5
        tick 6
        tick 7
        tick 8
        tick 9
        tick 10
        tick 11
        tick 12
        tick 13
        tick 14
        tick 15
        tick 16
        tick 17
        tick 18
        tick 19
        tick 20
        tick 21
        tick 22
        tick 23
        tick 24
        tick 25
        tick 26
        tick 27
        tick 28
        tick 29
        tick 30
        tick 31
        Defaulted container "writer" out of: writer, prepare (init)
        own
        shared
        prepared
        bluetick 1
        tick 2
        tick 3
        tick 4
        tick 5
        tick 6
        tick 7
        tick 8
        tick 9
        tick 10
        tick 11
        tick 12
        tick 13
        tick 14
        tick 15
        tick 16
        tick 17
        tick 18
        tick 19
        tick 20
        tick 21
        tick 22
        tick 23
        tick 24
        tick 25
        tick 26
        tick 27
        tick 28
        tick 29
        tick 30
        tick 31
      status: 0
    - send: &id001
        type: undo
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        pod/crasher                   0/1   CrashLoopBackOff   2 (78s ago)   90s
        pod/minutely-29978227-6hqmc   0/1   Completed          0             76s
        pod/minutely-29978228-789jk   0/1   Completed          0             16s
        pod/web-6d94d47468-krcc7      1/1   Running            0             90s
        pod/web-6d94d47468-x9h2s      1/1   Running            0             90s
        pod/writer                    1/1   Running            0             90s
        node/controlplane   Ready      control-plane   95s   v1.34.3
        node/node01         Ready      <none>          95s   v1.34.3
        node/node02         NotReady   <none>          95s   v1.34.3
        configmap/kube-root-ca.crt   1     95s
        configmap/settings           1     90s
        service/kubernetes   ClusterIP   10.96.0.1       <none>   443/TCP   95s
        service/web          ClusterIP   10.106.183.63   <none>   80/TCP    90s
        cronjob.batch/minutely   * * * * *   <none>   False   0     16s   90s
        persistentvolumeclaim/data   Bound   pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi   RWO   standard   <unset>   90s
        /home/learner:
        work

        /home/learner/work:
        all-bytes
        link
        note
        raw
        Thu Dec 31 05:08:16 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        pod/crasher                   0/1   CrashLoopBackOff   2 (78s ago)   90s
        pod/minutely-29978227-6hqmc   0/1   Completed          0             76s
        pod/minutely-29978228-789jk   0/1   Completed          0             16s
        pod/web-6d94d47468-krcc7      1/1   Running            0             90s
        pod/web-6d94d47468-x9h2s      1/1   Running            0             90s
        pod/writer                    1/1   Running            0             90s
        node/controlplane   Ready      control-plane   95s   v1.34.3
        node/node01         Ready      <none>          95s   v1.34.3
        node/node02         NotReady   <none>          95s   v1.34.3
        configmap/kube-root-ca.crt   1     95s
        configmap/settings           1     90s
        service/kubernetes   ClusterIP   10.96.0.1       <none>   443/TCP   95s
        service/web          ClusterIP   10.106.183.63   <none>   80/TCP    90s
        cronjob.batch/minutely   * * * * *   <none>   False   0     16s   90s
        persistentvolumeclaim/data   Bound   pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi   RWO   standard   <unset>   90s
        /home/learner:
        work

        /home/learner/work:
        link
        note
        raw
        Thu Dec 31 05:08:16 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        pod/crasher                   0/1   CrashLoopBackOff   2 (78s ago)   90s
        pod/minutely-29978227-6hqmc   0/1   Completed          0             76s
        pod/minutely-29978228-789jk   0/1   Completed          0             16s
        pod/web-6d94d47468-krcc7      1/1   Running            0             90s
        pod/web-6d94d47468-x9h2s      1/1   Running            0             90s
        pod/writer                    1/1   Running            0             90s
        node/controlplane   Ready      control-plane   95s   v1.34.3
        node/node01         Ready      <none>          95s   v1.34.3
        node/node02         NotReady   <none>          95s   v1.34.3
        configmap/kube-root-ca.crt   1     95s
        configmap/settings           1     90s
        service/kubernetes   ClusterIP   10.96.0.1       <none>   443/TCP   95s
        service/web          ClusterIP   10.106.183.63   <none>   80/TCP    90s
        cronjob.batch/minutely   * * * * *   <none>   False   0     16s   90s
        persistentvolumeclaim/data   Bound   pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi   RWO   standard   <unset>   90s
        ls: cannot access '/home/learner/work': No such file or directory
        Thu Dec 31 05:08:16 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        pod/crasher                0/1   ContainerCreating   0     0s
        pod/web-6d94d47468-krcc7   0/1   ContainerCreating   0     0s
        pod/web-6d94d47468-x9h2s   0/1   ContainerCreating   0     0s
        pod/writer                 0/1   Init:0/1            0     0s
        node/controlplane   Ready   control-plane   5s    v1.34.3
        node/node01         Ready   <none>          5s    v1.34.3
        node/node02         Ready   <none>          5s    v1.34.3
        configmap/kube-root-ca.crt   1     5s
        configmap/settings           1     0s
        service/kubernetes   ClusterIP   10.96.0.1       <none>   443/TCP   5s
        service/web          ClusterIP   10.106.183.63   <none>   80/TCP    0s
        cronjob.batch/minutely   * * * * *   <none>   False   0     <none>   0s
        persistentvolumeclaim/data   Bound   pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi   RWO   standard   <unset>   0s
        ls: cannot access '/home/learner/work': No such file or directory
        Thu Dec 31 05:06:46 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        pod/crasher                0/1   ContainerCreating   0     0s
        pod/web-6d94d47468-krcc7   0/1   ContainerCreating   0     0s
        pod/web-6d94d47468-x9h2s   0/1   ContainerCreating   0     0s
        pod/writer                 0/1   Init:0/1            0     0s
        node/controlplane   Ready   control-plane   5s    v1.34.3
        node/node01         Ready   <none>          5s    v1.34.3
        node/node02         Ready   <none>          5s    v1.34.3
        configmap/kube-root-ca.crt   1     5s
        configmap/settings           1     0s
        service/kubernetes   ClusterIP   10.96.0.1       <none>   443/TCP   5s
        service/web          ClusterIP   10.106.183.63   <none>   80/TCP    0s
        persistentvolumeclaim/data   Bound   pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi   RWO   standard   <unset>   0s
        ls: cannot access '/home/learner/work': No such file or directory
        Thu Dec 31 05:06:46 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        pod/web-6d94d47468-krcc7   0/1   ContainerCreating   0     0s
        pod/web-6d94d47468-x9h2s   0/1   ContainerCreating   0     0s
        pod/writer                 0/1   Init:0/1            0     0s
        node/controlplane   Ready   control-plane   5s    v1.34.3
        node/node01         Ready   <none>          5s    v1.34.3
        node/node02         Ready   <none>          5s    v1.34.3
        configmap/kube-root-ca.crt   1     5s
        configmap/settings           1     0s
        service/kubernetes   ClusterIP   10.96.0.1       <none>   443/TCP   5s
        service/web          ClusterIP   10.106.183.63   <none>   80/TCP    0s
        persistentvolumeclaim/data   Bound   pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi   RWO   standard   <unset>   0s
        ls: cannot access '/home/learner/work': No such file or directory
        Thu Dec 31 05:06:46 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        pod/writer   0/1   Init:0/1   0     0s
        node/controlplane   Ready   control-plane   5s    v1.34.3
        node/node01         Ready   <none>          5s    v1.34.3
        node/node02         Ready   <none>          5s    v1.34.3
        configmap/kube-root-ca.crt   1     5s
        configmap/settings           1     0s
        service/kubernetes   ClusterIP   10.96.0.1   <none>   443/TCP   5s
        persistentvolumeclaim/data   Bound   pvc-48eab483-279d-40aa-8e87-b6f066847e22   1Gi   RWO   standard   <unset>   0s
        ls: cannot access '/home/learner/work': No such file or directory
        Thu Dec 31 05:06:46 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        node/controlplane   Ready   control-plane   5s    v1.34.3
        node/node01         Ready   <none>          5s    v1.34.3
        node/node02         Ready   <none>          5s    v1.34.3
        configmap/kube-root-ca.crt   1     5s
        configmap/settings           1     0s
        service/kubernetes   ClusterIP   10.96.0.1   <none>   443/TCP   5s
        ls: cannot access '/home/learner/work': No such file or directory
        Thu Dec 31 05:06:46 UTC 2026
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date
      printed: |
        node/controlplane   Ready   control-plane   5s    v1.34.3
        node/node01         Ready   <none>          5s    v1.34.3
        node/node02         Ready   <none>          5s    v1.34.3
        configmap/kube-root-ca.crt   1     5s
        service/kubernetes   ClusterIP   10.96.0.1   <none>   443/TCP   5s
        ls: cannot access '/home/learner/work': No such file or directory
        Thu Dec 31 05:06:46 UTC 2026
      status: 0
  editor:
    cookie: playground_session=i6ett94qc20hc41r9tx5cxqoflrwsk85
    socket: /en/sandbox/socket/
    answers:
    - send:
        type: editor-save
        text: |
          saved later
        close: true
      printed: |
        saved later
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: cat note
      printed: |
        学習者
      status: 0
  watch:
    cookie: playground_session=bac90d7me2mdb7ownl9xf765i7vo71zb
    socket: /en/sandbox/socket/
    answers:
    - send:
        type: aside
        text: kubectl label pod web seen=later
      printed: |
        pod/web labeled
      status: 0
    - send:
        type: interrupt
      printed: |
        web    1/1     Running   0          3s    run=web
        web    1/1     Running   0          3s    run=web,seen=later
      status: 130
  pod-shell:
    cookie: playground_session=kktwfkbexkx4nvlhbd9x8yaqp7un5yk8
    socket: /en/sandbox/socket/
    answers:
    - send:
        type: line
        text: echo $mine; pwd; cat f
      printed: |
        kept
        /tmp
        inside
      status: 0
    - send:
        type: line
        text: exit
      printed: ''
      status: 0
    - send:
        type: line
        text: sleep 20; kubectl logs ticker
      printed: |
        tick 1
        tick 2
        tick 3
        tick 4
        tick 5
        tick 6
        tick 7
      status: 0
  lesson:
    cookie: playground_session=xwq9w7vo4ctcbxrinepzjxb5zkl78lor; csrftoken=n7BoJ6VQOf2hmt05627D3gDrDUxOw8Zn; playground_browser=LTRa9n3MOPHw-c32f6a367c3f6caab1c822ad12c31e5d
    socket: /en/lessons/taints-and-tolerations/socket/
    answers:
    - send:
        type: line
        text: kubectl get pods -o wide
      printed: |
        NAME       READY   STATUS    RESTARTS   AGE   IP       NODE     NOMINATED NODE   READINESS GATES
        frontend   0/1     Pending   0          3s    <none>   <none>   <none>           <none>
      status: 0
    - send: *id001
      printed: ''
      status: 0
    - send:
        type: line
        text: kubectl get pods; kubectl describe node node01 | grep Taints
      printed: |
        No resources found in default namespace.
        Taints:             app=fronend:NoSchedule
      status: 0
  bench:
    cookie: playground_session=1vlm3v19rhemnxlgc7w9ebct4oeqsfyq; csrftoken=y3UURpf7dQgTElzVLF0y09daVAxGg1ue; playground_browser=t4ocNtFJEvUg-78842beb5a2a30706d1a8e4eede301b3
    socket: /en/lessons/a-shop_exgj68az_start/socket/
    answers:
    - send:
        type: line
        text: kubectl get deployments,namespaces; cat notes.txt
      printed: |
        NAME                   READY   UP-TO-DATE   AVAILABLE   AGE
        deployment.apps/shop   0/1     1            0           0s

        NAME                        STATUS   AGE
        namespace/default           Active   27s
        namespace/kube-node-lease   Active   27s
        namespace/kube-public       Active   27s
        namespace/kube-system       Active   27s
        hi
      status: 0
results: "\uFEFFLearner,Assignment,State,Steps done,Steps,Hints used,Due (UTC),Completed (UTC)\r\n学習者,Taints and tolerations,In progress,3,8,0,,\r\n学習者,Annotations,Not started,0,,0,,\r\n"
captured: kubectl create deployment shop --image=nginx
