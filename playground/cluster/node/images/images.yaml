# The images that the simulated runtime knows. A lesson adds entries of the same shape under `images`.
# In texts, {name} stands for a value, {time:FORMAT} for the time, {env:NAME} for a variable, {flag:NAME} for a flag.

- names: [nginx]
  tags: '(latest|stable|mainline|1|1\.([7-9]|[12]\d)(\.\d{1,2})?|alpine[\d.]*|perl|otel|bookworm|trixie)(-[a-z][\w.-]*)?'
  command: [nginx, -g, daemon off;]
  env: {NGINX_VERSION: "{version}"}
  version: 1.29.1
  tools: [sh, bash, curl]
  size_mb: 72
  memory_mib: 3
  files:
    /usr/share/nginx/html/index.html: |
      <!DOCTYPE html>
      <html>
      <head>
      <title>Welcome to nginx!</title>
      </head>
      <body>
      <h1>Welcome to nginx!</h1>
      <p>If you see this page, the nginx web server is successfully installed and
      working. Further configuration is required.</p>

      <p><em>Thank you for using nginx.</em></p>
      </body>
      </html>
    /usr/share/nginx/html/50x.html: |
      <html><body><h1>An error occurred.</h1></body></html>
    /etc/nginx/nginx.conf: |
      user  nginx;
      worker_processes  auto;

      events {
          worker_connections  1024;
      }

      http {
          include /etc/nginx/conf.d/*.conf;
      }
    /etc/nginx/conf.d/default.conf: |
      server {
          listen       80;
          server_name  localhost;

          location / {
              root   /usr/share/nginx/html;
              index  index.html index.htm;
          }
      }
    /var/log/nginx/: ""
  replies:
    - {run: nginx -v, prints: "nginx version: nginx/{version}"}
    - {run: nginx -s reload, prints: "{time:%Y/%m/%d %H:%M:%S} [notice] 35#35: signal process started", reloads: true}
  servers:
    - run: nginx
      foreground_with: daemon off
      nginx_config: /etc/nginx/nginx.conf
      ports: [80]
      root: /usr/share/nginx/html
      headers: {Server: "nginx/{version}", Content-Type: text/html}
      error_page: |
        <html>
        <head><title>{status} {reason}</title></head>
        <body>
        <center><h1>{status} {reason}</h1></center>
        <hr><center>nginx/{version}</center>
        </body>
        </html>
      access_log: &combined '{client} - - [{time:%d/%b/%Y:%H:%M:%S} +0000] "{method} {path} HTTP/1.1" {status} {size} "-" "{agent}" "-"'
      port_taken: "nginx: [emerg] bind() to 0.0.0.0:{port} failed (98: Address already in use)"
      writes:
        path: /var/cache/nginx
        log: 'nginx: [emerg] mkdir() "/var/cache/nginx/client_temp" failed ({error})'
      log: |
        /docker-entrypoint.sh: /docker-entrypoint.d/ is not empty, will attempt to perform configuration
        /docker-entrypoint.sh: Looking for shell scripts in /docker-entrypoint.d/
        /docker-entrypoint.sh: Launching /docker-entrypoint.d/10-listen-on-ipv6-by-default.sh
        /docker-entrypoint.sh: Launching /docker-entrypoint.d/20-envsubst-on-templates.sh
        /docker-entrypoint.sh: Launching /docker-entrypoint.d/30-tune-worker-processes.sh
        /docker-entrypoint.sh: Configuration complete; ready for start up
        {time:%Y/%m/%d %H:%M:%S} [notice] 1#1: using the "epoll" event method
        {time:%Y/%m/%d %H:%M:%S} [notice] 1#1: nginx/{version}
        {time:%Y/%m/%d %H:%M:%S} [notice] 1#1: OS: Linux 6.8.0
        {time:%Y/%m/%d %H:%M:%S} [notice] 1#1: start worker processes
        {time:%Y/%m/%d %H:%M:%S} [notice] 1#1: start worker process 29
        {time:%Y/%m/%d %H:%M:%S} [notice] 1#1: start worker process 30

- names: [httpd]
  tags: '(latest|2|2\.[24](\.[1-6]?\d)?|alpine[\d.]*|bookworm|trixie)(-[a-z][\w.-]*)?'
  command: [httpd-foreground]
  version: 2.4.65
  working_dir: /usr/local/apache2
  tools: [sh, bash]
  size_mb: 45
  memory_mib: 6
  files:
    /usr/local/apache2/htdocs/index.html: |
      <html><body><h1>It works!</h1></body></html>
  servers:
    - run: httpd-foreground
      ports: [80]
      root: /usr/local/apache2/htdocs
      headers: {Server: "Apache/{version} (Unix)", Content-Type: text/html}
      error_page: |
        <html><head>
        <title>{status} {reason}</title>
        </head><body>
        <h1>{reason}</h1>
        </body></html>
      access_log: '{client} - - [{time:%d/%b/%Y:%H:%M:%S} +0000] "{method} {path} HTTP/1.1" {status} {size}'
      port_taken: "(98)Address already in use: AH00072: make_sock: could not bind to address 0.0.0.0:{port}"
      log: |
        AH00558: httpd: Could not reliably determine the server's fully qualified domain name, using {ip}. Set the 'ServerName' directive globally to suppress this message
        [{time:%a %b %d %H:%M:%S.%f %Y}] [mpm_event:notice] [pid 1:tid 1] AH00489: Apache/{version} (Unix) configured -- resuming normal operations
        [{time:%a %b %d %H:%M:%S.%f %Y}] [core:notice] [pid 1:tid 1] AH00094: Command line: 'httpd -D FOREGROUND'

- names: [busybox, registry.k8s.io/busybox, k8s.gcr.io/busybox, gcr.io/google-containers/busybox]
  tags: '(latest|stable|unstable|glibc|musl|uclibc|1|1\.(2[3-9]|3[0-7])(\.\d)?)(-(glibc|musl|uclibc))?'
  command: [sh]
  tools: [sh, wget, nslookup, nc, ping]
  size_mb: 2
  servers:
    - {run: httpd, foreground_with: " -f", ports: [80], port_flag: p, root: ., root_flag: h}

- names: [alpine]
  tags: 'latest|edge|3|3\.(\d|1\d|2[0-3])(\.\d{1,2})?'
  command: [/bin/sh]
  tools: [sh, wget, nslookup, nc, ping]
  size_mb: 4

- names: [ubuntu, debian]
  command: [/bin/bash]
  tools: [sh, bash]
  size_mb: 30

- names: [curlimages/curl, quay.io/curl/curl]
  tags: 'latest|[78]\.\d{1,2}\.\d'
  command: [curl]
  user: curl_user
  tools: [sh, curl, wget, nslookup, nc, ping]
  size_mb: 10

- names: [nicolaka/netshoot, radial/busyboxplus]
  command: [sh]
  tools: [sh, bash, curl, wget, nslookup, nc, ping, dig]
  size_mb: 200

- names: [redis]
  tags: '(latest|[3-8](\.\d(\.\d{1,2})?)?|alpine[\d.]*|bookworm)(-[a-z][\w.-]*)?'
  command: [redis-server]
  version: 8.2.1
  working_dir: /data
  tools: [sh, bash]
  size_mb: 52
  cpu_millis: 3
  memory_mib: 4
  replies:
    - {run: redis-cli ping, port: 6379, prints: PONG, refused: "Could not connect to Redis at {host}:{port}: Connection refused"}
  servers:
    - run: redis-server
      protocol: tcp
      ports: [6379]
      port_flag: port
      log: |
        1:C {time:%d %b %Y %H:%M:%S}.000 * oO0OoO0OoO0Oo Redis is starting oO0OoO0OoO0Oo
        1:C {time:%d %b %Y %H:%M:%S}.000 * Redis version={version}, bits=64, commit=00000000, modified=0, pid=1, just started
        1:M {time:%d %b %Y %H:%M:%S}.001 * Running mode=standalone, port={port}.
        1:M {time:%d %b %Y %H:%M:%S}.002 * Server initialized
        1:M {time:%d %b %Y %H:%M:%S}.002 * Ready to accept connections tcp

- names: [mysql]
  tags: '(latest|lts|innovation|oracle|5|5\.[5-7](\.\d{1,2})?|[89](\.[0-5](\.\d{1,2})?)?)(-[a-z][\w.-]*)?'
  command: [mysqld]
  version: 9.4.0
  tools: [sh, bash, curl]
  size_mb: 270
  cpu_millis: 8
  memory_mib: 380
  replies:
    - run: mysqladmin ping
      port: 3306
      prints: mysqld is alive
      refused: "mysqladmin: connect to server at '{host}' failed"
    - {run: mysql}
  servers:
    - run: mysqld
      protocol: tcp
      ports: [3306, 33060]
      requires:
        one_of: [MYSQL_ROOT_PASSWORD, MYSQL_ROOT_PASSWORD_FILE, MYSQL_ALLOW_EMPTY_PASSWORD, MYSQL_RANDOM_ROOT_PASSWORD]
        log: |
          {time:%Y-%m-%d %H:%M:%S}+00:00 [Note] [Entrypoint]: Entrypoint script for MySQL Server {version}-1.el9 started.
          {time:%Y-%m-%d %H:%M:%S}+00:00 [Note] [Entrypoint]: Switching to dedicated user 'mysql'
          {time:%Y-%m-%d %H:%M:%S}+00:00 [ERROR] [Entrypoint]: Database is uninitialized and password option is not specified
              You need to specify one of the following as an environment variable:
              - MYSQL_ROOT_PASSWORD
              - MYSQL_ALLOW_EMPTY_PASSWORD
              - MYSQL_RANDOM_ROOT_PASSWORD
      log: |
        {time:%Y-%m-%d %H:%M:%S}+00:00 [Note] [Entrypoint]: Entrypoint script for MySQL Server {version}-1.el9 started.
        {time:%Y-%m-%d %H:%M:%S}+00:00 [Note] [Entrypoint]: Switching to dedicated user 'mysql'
        {time:%Y-%m-%d %H:%M:%S}+00:00 [Note] [Entrypoint]: Initializing database files
        {time:%Y-%m-%d %H:%M:%S}+00:00 [Note] [Entrypoint]: MySQL init process done. Ready for start up.
        {time:%Y-%m-%dT%H:%M:%S.%f}Z 0 [System] [MY-010931] [Server] /usr/sbin/mysqld: ready for connections. Version: '{version}'  socket: '/var/run/mysqld/mysqld.sock'  port: 3306  MySQL Community Server - GPL.

- names: [postgres]
  tags: '(latest|(9|1[0-8])(\.\d{1,2}){0,2}|alpine[\d.]*|bookworm|trixie)(-[a-z][\w.-]*)?'
  command: [postgres]
  version: "17.6"
  tools: [sh, bash]
  size_mb: 160
  memory_mib: 28
  replies:
    - {run: pg_isready, port: 5432, prints: "{host}:{port} - accepting connections", refused: "{host}:{port} - no response"}
    - {run: psql}
  servers:
    - run: postgres
      protocol: tcp
      ports: [5432]
      requires:
        one_of: [POSTGRES_PASSWORD, POSTGRES_PASSWORD_FILE, POSTGRES_HOST_AUTH_METHOD]
        log: |
          Error: Database is uninitialized and superuser password is not specified.
                 You must specify POSTGRES_PASSWORD to a non-empty value for the
                 superuser. For example, "-e POSTGRES_PASSWORD=password" on "docker run".
      log: |
        PostgreSQL init process complete; ready for start up.

        {time:%Y-%m-%d %H:%M:%S}.000 UTC [1] LOG:  starting PostgreSQL {version} on x86_64-pc-linux-gnu, 64-bit
        {time:%Y-%m-%d %H:%M:%S}.001 UTC [1] LOG:  listening on IPv4 address "0.0.0.0", port 5432
        {time:%Y-%m-%d %H:%M:%S}.009 UTC [1] LOG:  database system is ready to accept connections

- names: [registry.k8s.io/echoserver, k8s.gcr.io/echoserver, gcr.io/google_containers/echoserver, gcr.io/google-containers/echoserver]
  tags: '1\.(\d|10)'
  command: [nginx, -g, daemon off;]
  tools: [sh, bash, curl]
  size_mb: 46
  memory_mib: 2
  servers:
    - run: nginx
      ports: [8080]
      headers: {Server: nginx/1.10.0}
      access_log: *combined
      routes:
        - body: |
            CLIENT VALUES:
            client_address={client}
            command={method}
            real path={path}
            request_version=1.1

            SERVER VALUES:
            server_version=nginx: 1.10.0 - lua: 10001

            HEADERS RECEIVED:
            accept=*/*
            host={host}
            user-agent={agent}

- names: [kicbase/echo-server]
  tags: 'latest|1\.0'
  entrypoint: [/bin/echo-server]
  servers:
    - run: echo-server
      ports: [8080]
      port_env: PORT
      log: Echo server listening on port {port}.
      access_log: "{client} | {method} {path}"
      routes:
        - body: "Request served by {hostname}\n\nHTTP/1.1 {method} {path}\n\nHost: {host}\nAccept: */*\nUser-Agent: {agent}\n"

- names: [hashicorp/http-echo]
  entrypoint: [/http-echo]
  user: "65532"
  servers:
    - run: http-echo
      ports: [5678]
      port_flag: listen
      log: "{time:%Y/%m/%d %H:%M:%S} [INFO] server is listening on :{port}"
      access_log: '{time:%Y/%m/%d %H:%M:%S} {host} {client} "{method} {path} HTTP/1.1" {status} {size} "{agent}"'
      routes:
        - body: "{flag:text}\n"

- names: [gcr.io/google-samples/hello-app, us-docker.pkg.dev/google-samples/containers/gke/hello-app]
  tags: '[12]\.0'
  command: [/hello-app]
  servers:
    - run: hello-app
      ports: [8080]
      port_env: PORT
      log: "{time:%Y/%m/%d %H:%M:%S} Server listening on port {port}"
      access_log: "{time:%Y/%m/%d %H:%M:%S} Serving request: {path}"
      routes:
        - body: "Hello, world!\nVersion: {tag}.0\nHostname: {hostname}\n"

- names: [registry.k8s.io/e2e-test-images/agnhost, k8s.gcr.io/e2e-test-images/agnhost]
  tags: '2\.[1-5]?\d(\.\d)?'
  entrypoint: [/agnhost]
  command: [pause]
  tools: [sh, bash, curl, wget, nslookup, nc, ping, dig]
  size_mb: 52
  memory_mib: 6
  servers:
    - run: agnhost netexec
      ports: [8080]
      port_flag: http-port
      log: |
        I{time:%m%d %H:%M:%S.%f}       1 log.go:195] Started HTTP server on port {port}
        I{time:%m%d %H:%M:%S.%f}       1 log.go:195] Started UDP server on port  8081
      access_log: "I{time:%m%d %H:%M:%S.%f}       1 log.go:195] {method} {path}"
      routes:
        - {path: /hostname, body: "{hostname}"}
        - {path: /clientip, body: "{client}:43210"}
        - {body: "NOW: {time:%Y-%m-%d %H:%M:%S.%f} +0000 UTC"}
    - {run: agnhost serve-hostname, ports: [9376], port_flag: port, routes: [{body: "{hostname}"}]}
    - &liveness
      run: agnhost liveness
      ports: [8080]
      routes:
        - {path: /healthz, after_seconds: 10, status: 500, body: error}
        - {path: /healthz, body: ok}
    - {run: agnhost, ports: []}

- names: [registry.k8s.io/liveness, k8s.gcr.io/liveness]
  command: [/server]
  servers:
    - {<<: *liveness, run: server}

- names: [registry.k8s.io/serve_hostname, k8s.gcr.io/serve_hostname]
  entrypoint: [/serve_hostname]
  servers:
    - {run: serve_hostname, ports: [9376], routes: [{body: "{hostname}\n"}]}

- names: [registry.k8s.io/pause, k8s.gcr.io/pause]
  entrypoint: [/pause]
  user: "65535"
  servers:
    - {run: pause, ports: []}

- names: [gcr.io/google-samples/kubernetes-bootcamp, gcr.io/k8s-minikube/kubernetes-bootcamp, jocatalin/kubernetes-bootcamp]
  tags: v[12]
  command: [node, server.js]
  tools: [sh, bash, curl, wget, ping]
  size_mb: 84
  memory_mib: 10
  files:
    /server.js: |
      // Answers every request on port 8080 with the name of its pod and its version.
  servers:
    - run: node server.js
      ports: [8080]
      log: "Kubernetes Bootcamp App Started At: {time:%Y-%m-%dT%H:%M:%S}.000Z | Running On:  {hostname} \n\n"
      access_log: "Running On: {hostname} | Total Requests: {requests} | App Uptime: {uptime} seconds | Log Time: {time:%Y-%m-%dT%H:%M:%S}.000Z"
      routes:
        - body: "Hello Kubernetes bootcamp! | Running on: {hostname} | v={version}\n"

- names: [registry.k8s.io/coredns/coredns]
  entrypoint: [/coredns]
  user: "65532"
  cpu_millis: 2
  memory_mib: 14
  servers:
    - {run: coredns, protocol: tcp, ports: [53, 9153], log: ".:53\nCoreDNS-{version}\nlinux/amd64"}

- names: [registry.k8s.io/kube-proxy]
  memory_mib: 16
  servers:
    - {run: kube-proxy, ports: [], log: 'I{time:%m%d %H:%M:%S.%f}       1 server_linux.go:53] "Using iptables proxy"'}

# The control plane. `runtime/components/` starts these servers, with the ports that the flags name.
- names: [registry.k8s.io/etcd]
  tags: '3\.[4-6]\.\d{1,2}-\d'
  command: [etcd]
  size_mb: 22
  cpu_millis: 18
  memory_mib: 42
  servers:
    - run: etcd
      protocol: https
      routes: &etcd_health [{path: /health, body: '{"health":"true"}'}, {path: /livez, body: "ok\n"}, {path: /readyz, body: "ok\n"}]
      log: '{"level":"info","ts":"{time:%Y-%m-%dT%H:%M:%S.%f}Z","msg":"serving client traffic securely","port":{port}}'
    - {run: etcd, routes: *etcd_health}
    - {run: etcd, routes: *etcd_health}
    - {run: etcd, protocol: tcp}

- names: [registry.k8s.io/kube-apiserver]
  tags: &releases 'v1\.(2\d|3[0-3])\.1?\d|v1\.34\.[0-4]'
  size_mb: 27
  cpu_millis: 36
  memory_mib: 230
  servers:
    - run: kube-apiserver
      protocol: https
      routes: &health [{path: /livez, body: ok}, {path: /readyz, body: ok}, {path: /healthz, body: ok}]
      log: "I{time:%m%d %H:%M:%S.%f}       1 server.go:150] Version: {tag}"

- names: [registry.k8s.io/kube-controller-manager]
  tags: *releases
  size_mb: 23
  cpu_millis: 12
  memory_mib: 48
  servers:
    - run: kube-controller-manager
      protocol: https
      routes: [{path: /healthz, body: ok}]
      log: |
        I{time:%m%d %H:%M:%S.%f}       1 serving.go:386] Generated self-signed cert in-memory
        I{time:%m%d %H:%M:%S.%f}       1 controllermanager.go:191] "Starting" version="{tag}"
        I{time:%m%d %H:%M:%S.%f}       1 secure_serving.go:211] Serving securely on 127.0.0.1:{port}

- names: [registry.k8s.io/kube-scheduler]
  tags: *releases
  size_mb: 17
  cpu_millis: 6
  memory_mib: 22
  servers:
    - run: kube-scheduler
      protocol: https
      routes: *health
      log: |
        I{time:%m%d %H:%M:%S.%f}       1 serving.go:386] Generated self-signed cert in-memory
        I{time:%m%d %H:%M:%S.%f}       1 server.go:175] "Starting Kubernetes Scheduler" version="{tag}"
        I{time:%m%d %H:%M:%S.%f}       1 secure_serving.go:211] Serving securely on 127.0.0.1:{port}
