# The flags of each program, by the type of their values. They are those of its --help in Kubernetes 1.34 and etcd 3.6.

kubelet:
  bool: >-
    anonymous-auth authentication-token-webhook cgroups-per-qos contention-profiling cpu-cfs-quota
    enable-controller-attach-detach enable-debugging-handlers enable-load-reader enable-server exit-on-lock-contention
    experimental-allocatable-ignore-eviction fail-cgroupv1 fail-swap-on help kernel-memcg-notification
    local-storage-capacity-isolation log-cadvisor-usage log-json-split-stream log-text-split-stream
    make-iptables-util-chains protect-kernel-defaults register-node rotate-certificates rotate-server-certificates
    runonce seccomp-default serialize-image-pulls storage-driver-secure version
  duration: >-
    authentication-token-webhook-cache-ttl authorization-webhook-cache-authorized-ttl
    authorization-webhook-cache-unauthorized-ttl cpu-cfs-quota-period cpu-manager-reconcile-period
    eviction-pressure-transition-period file-check-frequency global-housekeeping-interval housekeeping-interval
    http-check-frequency log-flush-frequency minimum-container-ttl-duration minimum-image-ttl-duration
    node-status-update-frequency runtime-request-timeout storage-driver-buffer-duration
    streaming-connection-idle-timeout sync-frequency volume-stats-agg-period
  int: >-
    application-metrics-count-limit max-open-files pod-max-pids
  int32: >-
    container-log-max-files event-burst event-qps eviction-max-pod-grace-period healthz-port image-gc-high-threshold
    image-gc-low-threshold kube-api-burst kube-api-qps max-pods maximum-dead-containers
    maximum-dead-containers-per-container node-status-max-images oom-score-adj pods-per-core port read-only-port
    registry-burst registry-qps v
  ip: >-
    address healthz-bind-address
  list: >-
    allowed-unsafe-sysctls cluster-dns cpu-manager-policy-options enforce-node-allocatable eviction-hard
    eviction-minimum-reclaim eviction-soft eviction-soft-grace-period kube-reserved manifest-url-header node-labels
    qos-reserved register-with-taints system-reserved tls-cipher-suites topology-manager-policy-options
  string: >-
    authorization-mode boot-id-file bootstrap-kubeconfig cert-dir cgroup-driver cgroup-root client-ca-file
    cloud-provider cluster-domain config config-dir container-hints container-log-max-size container-runtime-endpoint
    containerd containerd-namespace cpu-manager-policy event-storage-age-limit event-storage-event-limit
    experimental-mounter-path feature-gates hairpin-mode hostname-override image-credential-provider-bin-dir
    image-credential-provider-config image-service-endpoint kube-api-content-type kube-reserved-cgroup kubeconfig
    kubelet-cgroups lock-file log-json-info-buffer-size log-text-info-buffer-size logging-format machine-id-file
    manifest-url memory-manager-policy node-ip pod-cidr pod-infra-container-image pod-manifest-path provider-id
    reserved-cpus reserved-memory resolv-conf root-dir runtime-cgroups storage-driver-db storage-driver-host
    storage-driver-password storage-driver-table storage-driver-user system-cgroups system-reserved-cgroup tls-cert-file
    tls-min-version tls-private-key-file topology-manager-policy topology-manager-scope vmodule volume-plugin-dir

kube-apiserver:
  bool: >-
    aggregator-reject-forwarding-redirect allow-privileged anonymous-auth audit-log-batch-throttle-enable
    audit-log-compress audit-log-truncate-enabled audit-webhook-batch-throttle-enable audit-webhook-truncate-enabled
    contention-profiling disable-http2-serving emulation-forward-compatible enable-aggregator-routing
    enable-bootstrap-token-auth enable-garbage-collector enable-logs-handler enable-priority-and-fairness
    encryption-provider-config-automatic-reload help log-json-split-stream log-text-split-stream permit-address-sharing
    permit-port-sharing profiling runtime-config-emulation-forward-compatible service-account-extend-token-expiration
    service-account-lookup shutdown-send-retry-after version watch-cache
  duration: >-
    audit-log-batch-max-wait audit-webhook-batch-max-wait audit-webhook-initial-backoff
    authentication-token-webhook-cache-ttl authorization-webhook-cache-authorized-ttl
    authorization-webhook-cache-unauthorized-ttl coordinated-leadership-lease-duration
    coordinated-leadership-renew-deadline coordinated-leadership-retry-period etcd-compaction-interval
    etcd-count-metric-poll-period etcd-db-metric-poll-interval etcd-healthcheck-timeout etcd-readycheck-timeout
    event-ttl kubelet-timeout livez-grace-period log-flush-frequency request-timeout
    service-account-max-token-expiration shutdown-delay-duration shutdown-watch-termination-grace-period
    storage-initialization-timeout
  int: >-
    audit-log-batch-buffer-size audit-log-batch-max-size audit-log-batch-throttle-burst audit-log-maxage
    audit-log-maxbackup audit-log-maxsize audit-log-truncate-max-batch-size audit-log-truncate-max-event-size
    audit-webhook-batch-buffer-size audit-webhook-batch-max-size audit-webhook-batch-throttle-burst
    audit-webhook-truncate-max-batch-size audit-webhook-truncate-max-event-size default-not-ready-toleration-seconds
    default-unreachable-toleration-seconds delete-collection-workers http2-max-streams-per-connection
    kubernetes-service-node-port lease-reuse-duration-seconds max-connection-bytes-per-sec
    max-mutating-requests-inflight max-requests-inflight min-request-timeout secure-port
  int32: >-
    v
  ip: >-
    advertise-address bind-address
  list: >-
    admission-control api-audiences authorization-mode cors-allowed-origins disable-admission-plugins disabled-metrics
    emulated-version enable-admission-plugins etcd-servers etcd-servers-overrides feature-gates
    kubelet-preferred-address-types oidc-required-claim oidc-signing-algs requestheader-allowed-names
    requestheader-extra-headers-prefix requestheader-group-headers requestheader-uid-headers
    requestheader-username-headers runtime-config strict-transport-security-directives tls-cipher-suites
    watch-cache-sizes
  string: >-
    admission-control-config-file allow-metric-labels allow-metric-labels-manifest audit-log-batch-throttle-qps
    audit-log-format audit-log-mode audit-log-path audit-log-version audit-policy-file audit-webhook-batch-throttle-qps
    audit-webhook-config-file audit-webhook-mode audit-webhook-version authentication-config
    authentication-token-webhook-config-file authentication-token-webhook-version authorization-config
    authorization-policy-file authorization-webhook-config-file authorization-webhook-version cert-dir client-ca-file
    debug-socket-path egress-selector-config-file encryption-provider-config endpoint-reconciler-type etcd-cafile
    etcd-certfile etcd-keyfile etcd-prefix external-hostname goaway-chance kubelet-certificate-authority
    kubelet-client-certificate kubelet-client-key log-json-info-buffer-size log-text-info-buffer-size logging-format
    oidc-ca-file oidc-client-id oidc-groups-claim oidc-groups-prefix oidc-issuer-url oidc-username-claim
    oidc-username-prefix peer-advertise-ip peer-advertise-port peer-ca-file proxy-client-cert-file proxy-client-key-file
    requestheader-client-ca-file service-account-issuer service-account-jwks-uri service-account-key-file
    service-account-signing-endpoint service-account-signing-key-file service-cluster-ip-range service-node-port-range
    show-hidden-metrics-for-version storage-backend storage-media-type tls-cert-file tls-min-version
    tls-private-key-file tls-sni-cert-key token-auth-file tracing-config-file vmodule

kube-controller-manager:
  bool: >-
    allocate-node-cidrs authentication-skip-lookup authentication-tolerate-lookup-failure configure-cloud-routes
    contention-profiling disable-attach-detach-reconcile-sync disable-force-detach-on-timeout disable-http2-serving
    enable-dynamic-provisioning enable-garbage-collector enable-hostpath-provisioner enable-leader-migration help
    leader-elect log-json-split-stream log-text-split-stream permit-address-sharing permit-port-sharing profiling
    use-service-account-credentials version
  duration: >-
    attach-detach-reconcile-sync-period authentication-token-webhook-cache-ttl
    authorization-webhook-cache-authorized-ttl authorization-webhook-cache-unauthorized-ttl cluster-signing-duration
    controller-start-interval endpoint-updates-batch-period endpointslice-updates-batch-period
    horizontal-pod-autoscaler-cpu-initialization-period horizontal-pod-autoscaler-downscale-stabilization
    horizontal-pod-autoscaler-initial-readiness-delay horizontal-pod-autoscaler-sync-period leader-elect-lease-duration
    leader-elect-renew-deadline leader-elect-retry-period legacy-service-account-token-clean-up-period
    log-flush-frequency min-resync-period mirroring-endpointslice-updates-batch-period namespace-sync-period
    node-monitor-grace-period node-monitor-period node-startup-grace-period pvclaimbinder-sync-period
    resource-quota-sync-period route-reconciliation-period
  int: >-
    http2-max-streams-per-connection secure-port
  int32: >-
    concurrent-cron-job-syncs concurrent-daemonset-syncs concurrent-deployment-syncs concurrent-endpoint-syncs
    concurrent-ephemeralvolume-syncs concurrent-gc-syncs concurrent-horizontal-pod-autoscaler-syncs concurrent-job-syncs
    concurrent-namespace-syncs concurrent-rc-syncs concurrent-replicaset-syncs concurrent-resource-quota-syncs
    concurrent-service-endpoint-syncs concurrent-service-syncs concurrent-serviceaccount-token-syncs
    concurrent-statefulset-syncs concurrent-ttl-after-finished-syncs concurrent-validating-admission-policy-status-syncs
    kube-api-burst large-cluster-size-threshold max-endpoints-per-slice mirroring-concurrent-service-endpoint-syncs
    mirroring-max-endpoints-per-subset node-cidr-mask-size node-cidr-mask-size-ipv4 node-cidr-mask-size-ipv6
    pv-recycler-increment-timeout-nfs pv-recycler-minimum-timeout-hostpath pv-recycler-minimum-timeout-nfs
    pv-recycler-timeout-increment-hostpath terminated-pod-gc-threshold v
  ip: >-
    bind-address
  list: >-
    authorization-always-allow-paths controllers disabled-metrics emulated-version feature-gates
    requestheader-allowed-names requestheader-extra-headers-prefix requestheader-group-headers requestheader-uid-headers
    requestheader-username-headers tls-cipher-suites
  string: >-
    allow-metric-labels allow-metric-labels-manifest authentication-kubeconfig authorization-kubeconfig cert-dir
    cidr-allocator-type client-ca-file cloud-config cloud-provider cluster-cidr cluster-name cluster-signing-cert-file
    cluster-signing-key-file cluster-signing-kube-apiserver-client-cert-file
    cluster-signing-kube-apiserver-client-key-file cluster-signing-kubelet-client-cert-file
    cluster-signing-kubelet-client-key-file cluster-signing-kubelet-serving-cert-file
    cluster-signing-kubelet-serving-key-file cluster-signing-legacy-unknown-cert-file
    cluster-signing-legacy-unknown-key-file external-cloud-volume-plugin flex-volume-plugin-dir
    horizontal-pod-autoscaler-tolerance kube-api-content-type kube-api-qps kubeconfig leader-elect-resource-lock
    leader-elect-resource-name leader-elect-resource-namespace leader-migration-config log-json-info-buffer-size
    log-text-info-buffer-size logging-format master node-eviction-rate pv-recycler-pod-template-filepath-hostpath
    pv-recycler-pod-template-filepath-nfs requestheader-client-ca-file root-ca-file secondary-node-eviction-rate
    service-account-private-key-file service-cluster-ip-range show-hidden-metrics-for-version tls-cert-file
    tls-min-version tls-private-key-file tls-sni-cert-key unhealthy-zone-threshold vmodule

kube-scheduler:
  bool: >-
    authentication-skip-lookup authentication-tolerate-lookup-failure contention-profiling disable-http2-serving help
    leader-elect log-json-split-stream log-text-split-stream permit-address-sharing permit-port-sharing profiling
    version
  duration: >-
    authentication-token-webhook-cache-ttl authorization-webhook-cache-authorized-ttl
    authorization-webhook-cache-unauthorized-ttl leader-elect-lease-duration leader-elect-renew-deadline
    leader-elect-retry-period log-flush-frequency pod-max-in-unschedulable-pods-duration
  int: >-
    http2-max-streams-per-connection secure-port
  int32: >-
    kube-api-burst v
  ip: >-
    bind-address
  list: >-
    authorization-always-allow-paths disabled-metrics emulated-version feature-gates requestheader-allowed-names
    requestheader-extra-headers-prefix requestheader-group-headers requestheader-uid-headers
    requestheader-username-headers tls-cipher-suites
  string: >-
    allow-metric-labels allow-metric-labels-manifest authentication-kubeconfig authorization-kubeconfig cert-dir
    client-ca-file config kube-api-content-type kube-api-qps kubeconfig leader-elect-resource-lock
    leader-elect-resource-name leader-elect-resource-namespace log-json-info-buffer-size log-text-info-buffer-size
    logging-format master requestheader-client-ca-file show-hidden-metrics-for-version tls-cert-file tls-min-version
    tls-private-key-file tls-sni-cert-key vmodule write-config-to

etcd:
  bool: >-
    auto-tls client-cert-auth enable-grpc-gateway enable-log-rotation enable-pprof experimental-initial-corrupt-check
    force-new-cluster initial-election-tick-advance peer-auto-tls peer-client-cert-auth pre-vote socket-reuse-address
    socket-reuse-port strict-reconfig-check unsafe-no-fsync version
  duration: >-
    backend-batch-interval corrupt-check-time experimental-watch-progress-notify-interval grpc-keepalive-interval
    grpc-keepalive-min-time grpc-keepalive-timeout warning-apply-duration watch-progress-notify-interval
  int: >-
    auth-token-ttl backend-batch-limit bcrypt-cost compaction-batch-limit election-timeout heartbeat-interval
    max-concurrent-streams max-learners max-request-bytes max-snapshots max-txn-ops max-wals quota-backend-bytes
    self-signed-cert-validity snapshot-catchup-entries snapshot-count
  string: >-
    advertise-client-urls auth-token auto-compaction-mode auto-compaction-retention cert-file cipher-suites
    client-cert-file client-crl-file client-key-file config-file cors data-dir discovery discovery-srv feature-gates
    host-whitelist initial-advertise-peer-urls initial-cluster initial-cluster-state initial-cluster-token key-file
    listen-client-http-urls listen-client-urls listen-metrics-urls listen-peer-urls log-format log-level log-outputs
    logger metrics name peer-cert-allowed-cn peer-cert-file peer-crl-file peer-key-file peer-trusted-ca-file
    tls-max-version tls-min-version trusted-ca-file wal-dir
