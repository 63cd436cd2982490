# The images that the simulated runtime knows. A lesson adds entries of the same shape under `images`.
# These entries also use: base (see bases.py), programs (further ones that it has), accounts, owned (the first account's
# folders), request_ms (the processor time of one answer), stop_signal, and a server's title and workers (for `ps`).
# In texts, {name} stands for a value, {time:FORMAT} for the time, {env:NAME} for a variable, {flag:NAME} for a flag.

- &nginx
  names: [nginx, public.ecr.aws/nginx/nginx]
  tags: '(latest|stable|mainline|1|1\.([7-9]|[12]\d)(\.\d{1,2})?|alpine[\d.]*|perl|otel|bookworm|trixie)(-(alpine[\d.]*|jessie|stretch|buster|bullseye|bookworm|trixie|perl|otel|slim))*'
  command: [nginx, -g, daemon off;]
  env: {NGINX_VERSION: "{version}"}
  version: 1.29.1
  tools: [sh, bash, curl]
  programs: [envsubst, openssl]
  accounts: {nginx: 101}
  stop_signal: QUIT
  size_mb: 72
  memory_mib: 3
  files: &nginx_files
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
    /etc/nginx/mime.types: |
      types {
          text/html               html htm shtml;
          text/css                css;
          text/xml                xml;
          text/plain              txt;
          image/gif               gif;
          image/jpeg              jpeg jpg;
          image/png               png;
          image/svg+xml           svg svgz;
          image/x-icon            ico;
          application/javascript  js;
          application/json        json;
          application/pdf         pdf;
      }
    /etc/nginx/nginx.conf: |
      user  nginx;
      worker_processes  auto;

      error_log  /var/log/nginx/error.log notice;
      pid        /run/nginx.pid;

      events {
          worker_connections  1024;
      }

      http {
          include       /etc/nginx/mime.types;
          default_type  application/octet-stream;

          log_format  main  '$remote_addr - $remote_user [$time_local] "$request" '
                            '$status $body_bytes_sent "$http_referer" '
                            '"$http_user_agent" "$http_x_forwarded_for"';

          access_log  /var/log/nginx/access.log  main;

          sendfile        on;
          keepalive_timeout  65;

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

          error_page   500 502 503 504  /50x.html;
          location = /50x.html {
              root   /usr/share/nginx/html;
          }
      }
    /etc/nginx/fastcgi_params: ""
    /var/cache/nginx/: ""
    /var/log/nginx/: ""
  servers:
    - run: nginx
      title: "nginx: master process {command}"
      workers: "nginx: worker process"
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

- <<: *nginx
  names: [nginxinc/nginx-unprivileged, ghcr.io/nginx/nginx-unprivileged, public.ecr.aws/nginx/nginx-unprivileged, quay.io/nginx/nginx-unprivileged]
  user: "101"
  owned: [/etc/nginx, /var/cache/nginx]
  files:
    <<: *nginx_files
    /etc/nginx/nginx.conf: |
      worker_processes  auto;

      error_log  /var/log/nginx/error.log notice;
      pid        /tmp/nginx.pid;

      events {
          worker_connections  1024;
      }

      http {
          proxy_temp_path /tmp/proxy_temp;
          client_body_temp_path /tmp/client_temp;
          fastcgi_temp_path /tmp/fastcgi_temp;
          uwsgi_temp_path /tmp/uwsgi_temp;
          scgi_temp_path /tmp/scgi_temp;

          include       /etc/nginx/mime.types;
          default_type  application/octet-stream;
          access_log  /var/log/nginx/access.log;

          include /etc/nginx/conf.d/*.conf;
      }
    /etc/nginx/conf.d/default.conf: |
      server {
          listen       8080;
          server_name  localhost;

          location / {
              root   /usr/share/nginx/html;
              index  index.html index.htm;
          }
      }

- names: [httpd]
  tags: '(latest|2|2\.[24](\.[1-6]?\d)?|alpine[\d.]*|bookworm|trixie)(-(alpine[\d.]*|jessie|stretch|buster|bullseye|bookworm|trixie))*'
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

- names: [busybox, registry.k8s.io/busybox, k8s.gcr.io/busybox, gcr.io/google-containers/busybox, gcr.io/google_containers/busybox, quay.io/quay/busybox, quay.io/prometheus/busybox]
  base: busybox
  version: 1.37.0
  tags: '(latest|stable|unstable|glibc|musl|uclibc|1|1\.(2[3-9]|3[0-7])(\.\d)?)(-(glibc|musl|uclibc))?'
  command: [sh]
  tools: [sh, wget, nslookup, nc, ping]
  size_mb: 2

- names: [alpine]
  tags: 'latest|edge|3|3\.(\d|1\d|2[0-3])(\.\d{1,2})?'
  command: [/bin/sh]
  tools: [sh, wget, nslookup, nc, ping]
  size_mb: 4

- names: [registry.k8s.io/e2e-test-images/busybox]
  base: busybox
  command: [sh]
  tools: [sh, wget, nslookup, nc, ping]
  size_mb: 1

- names: [debian]
  tags: '(latest|(old)*stable|testing|unstable|sid|forky|jessie|stretch|buster|bullseye|bookworm|trixie|([89]|1[0-3])(\.\d{1,2})?)(-(slim|backports|\d{8}))*'
  command: [bash]
  tools: [sh, bash]
  size_mb: 49

- names: [ubuntu]
  tags: 'latest|rolling|devel|(1[2-9]|2[0-6])\.(04|10)|(trusty|xenial|bionic|focal|jammy|noble|oracular|plucky|questing)(-[\d.]+)?'
  command: [/bin/bash]
  tools: [sh, bash]
  programs: [ps, pgrep, pkill, free, top, uptime, watch, sysctl]
  size_mb: 30
  files:
    /etc/os-release: |
      PRETTY_NAME="Ubuntu 24.04.3 LTS"
      NAME="Ubuntu"
      VERSION_ID="24.04"
      VERSION_CODENAME=noble
      ID=ubuntu
      ID_LIKE=debian

- names: [bash]
  base: alpine
  command: [bash]
  tools: [sh, bash, wget, nslookup, nc, ping]
  size_mb: 7

- names: [hello-world]
  tags: latest|linux
  entrypoint: [/hello]
  size_mb: 1
  replies:
    - {run: hello, prints: "\nHello from Docker!\nThis message shows that your installation appears to be working correctly.\n"}

- names: [perl]
  command: [perl, -de0]
  tools: [sh, bash, curl, wget]
  size_mb: 380

- names: [python]
  tags: '(latest|[23](\.\d{1,2}){0,2}|slim|alpine[\d.]*|bookworm|trixie)(-(alpine[\d.]*|jessie|stretch|buster|bullseye|bookworm|trixie|slim|rc))*'
  command: [python3]
  version: 3.13.7
  tools: [sh, bash, curl, wget]
  programs: [python, python3, pip, pip3]
  size_mb: 390
  memory_mib: 12
  servers:
    - &http_server
      run: python -m http.server
      ports: [8000]
      port_argument: true
      root: .
      root_flag: directory
      headers: {Server: "SimpleHTTP/0.6 Python/{version}", Content-Type: text/html}
      access_log: '{client} - - [{time:%d/%b/%Y %H:%M:%S}] "{method} {path} HTTP/1.1" {status} -'
      port_taken: "OSError: [Errno 98] Address already in use"
      ignores_term: true
    - {<<: *http_server, run: python3 -m http.server}

- names: [bitnami/kubectl, bitnamilegacy/kubectl]
  entrypoint: [kubectl]
  command: [--help]
  user: "1001"
  tools: [sh, bash, curl]
  programs: [kubectl, jq, yq, ps, envsubst]
  size_mb: 110

- names: [registry.k8s.io/kubectl, rancher/kubectl]
  tags: 'v1\.(2[89]|3[0-4])\.\d{1,2}'
  entrypoint: [kubectl]
  programs: [kubectl]
  size_mb: 19

- names: [registry.k8s.io/e2e-test-images/jessie-dnsutils, gcr.io/kubernetes-e2e-test-images/dnsutils, tutum/dnsutils]
  command: [/bin/bash]
  tools: [sh, bash, nslookup, dig, ping]
  programs: [host, ip, ps]
  size_mb: 112

- names: [registry.k8s.io/nginx-slim, k8s.gcr.io/nginx-slim]
  <<: *nginx
  tags: '0\.(\d|[12]\d)'

- names: [traefik/whoami]
  entrypoint: [/whoami]
  servers:
    - run: whoami
      ports: [80]
      port_flag: port
      log: "{time:%Y/%m/%d %H:%M:%S} Starting up on port {port}"
      routes:
        - body: "Hostname: {hostname}\nIP: 127.0.0.1\nIP: {ip}\nRemoteAddr: {client}:43210\n{method} {path} HTTP/1.1\nHost: {host}\nUser-Agent: {agent}\n\n"

- names: [gcr.io/google-samples/node-hello]
  tags: '1\.0'
  command: [node, server.js]
  tools: [sh, bash, curl, wget, ping]
  programs: [ps]
  size_mb: 250
  servers:
    - {run: node server.js, ports: [8080], routes: [{body: Hello Kubernetes!}]}

- names: [polinux/stress]
  tags: 'latest|1\.0\.4'
  base: alpine
  command: [/bin/sh]
  tools: [sh, bash, wget, nslookup, nc, ping]
  programs: [stress]
  size_mb: 4

- names: [vish/stress]
  tags: latest
  entrypoint: [stress, -logtostderr]
  programs: [stress]
  size_mb: 2

- names: [registry.k8s.io/hpa-example, k8s.gcr.io/hpa-example]
  tags: latest
  command: [apache2-foreground]
  working_dir: /var/www/html
  tools: [sh, bash, curl]
  size_mb: 164
  memory_mib: 11
  request_ms: 24
  servers:
    - run: apache2-foreground
      ports: [80]
      headers: {Server: Apache/2.4.10 (Debian) PHP/5.6.14, Content-Type: text/html; charset=UTF-8}
      access_log: '{client} - - [{time:%d/%b/%Y:%H:%M:%S} +0000] "{method} {path} HTTP/1.1" {status} {size} "-" "{agent}"'
      routes: [{body: OK!}]

- names: [memcached]
  command: [memcached]
  user: memcache
  accounts: {memcache: 11211}
  tools: [sh, bash]
  size_mb: 32
  memory_mib: 3
  servers:
    - {run: memcached, protocol: tcp, ports: [11211], port_flag: p}

- names: [mongo]
  command: [mongod]
  tools: [sh, bash]
  size_mb: 290
  cpu_millis: 6
  memory_mib: 160
  replies:
    - {run: mongosh}
  servers:
    - run: mongod
      protocol: tcp
      ports: [27017]
      port_flag: port
      log: '{"t":{"$date":"{time:%Y-%m-%dT%H:%M:%S}.000+00:00"},"s":"I",  "c":"NETWORK",  "id":23016,   "ctx":"listener","msg":"Waiting for connections","attr":{"port":{port},"ssl":"off"}}'

- names: [curlimages/curl, quay.io/curl/curl]
  tags: 'latest|[78]\.\d{1,2}\.\d'
  command: [curl]
  user: curl_user
  accounts: {curl_user: 100}
  tools: [sh, curl, wget, nslookup, nc, ping]
  size_mb: 10

- names: [nicolaka/netshoot, radial/busyboxplus]
  base: alpine
  programs: [host, telnet, ss, tcpdump, nmap, mtr, iptables, iperf3, socat, jq, openssl, vim, git, zsh]
  command: [sh]
  tools: [sh, bash, curl, wget, nslookup, nc, ping, dig]
  size_mb: 200

- &redis
  names: [redis, registry.k8s.io/redis]
  tags: '(latest|[3-8](\.\d(\.\d{1,2})?)?|alpine[\d.]*|bookworm|e2e)(-(alpine[\d.]*|jessie|stretch|buster|bullseye|bookworm|trixie|32bit))*'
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

- <<: *redis
  names: [us-docker.pkg.dev/google-samples/containers/gke/gb-redis-follower, gcr.io/google_samples/gb-redis-follower]
  tags: v2

- names: [mysql]
  tags: '(latest|lts|innovation|oracle|5|5\.[5-7](\.\d{1,2})?|[89](\.[0-5](\.\d{1,2})?)?)(-(alpine[\d.]*|jessie|stretch|buster|bullseye|bookworm|trixie|debian|oracle(linux\d)?))*'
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
  tags: '(latest|(9|1[0-8])(\.\d{1,2}){0,2}|alpine[\d.]*|bookworm|trixie)(-(alpine[\d.]*|jessie|stretch|buster|bullseye|bookworm|trixie))*'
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

- names: [gcr.io/google-samples/hello-go-gke]
  tags: '1\.0'
  command: [hello]
  servers:
    - {run: hello, ports: [80], routes: [{body: "{\"message\":\"Hello\"}\n"}]}

- <<: *nginx
  names: [gcr.io/google-samples/hello-frontend]
  tags: '1\.0'
  version: 1.9.14
  files:
    <<: *nginx_files
    /etc/nginx/conf.d/default.conf: ""
    /etc/nginx/conf.d/frontend.conf: |
      upstream Backend {
          server hello;
      }

      server {
          listen 80;

          location / {
              proxy_pass http://Backend;
          }
      }

- names: [registry.k8s.io/goproxy, k8s.gcr.io/goproxy]
  tags: '0\.1'
  entrypoint: [/goproxy]
  servers:
    - {run: goproxy, protocol: tcp, ports: [8080]}

- names: [quay.io/fluentd_elasticsearch/fluentd]
  command: [fluentd]
  tools: [sh, bash]
  size_mb: 60
  memory_mib: 60
  servers:
    - {run: fluentd, ports: []}

- names: [rabbitmq]
  command: [rabbitmq-server]
  tools: [sh, bash]
  programs: [rabbitmqctl, rabbitmq-diagnostics]
  size_mb: 110
  cpu_millis: 6
  memory_mib: 110
  servers:
    - {run: rabbitmq-server, protocol: tcp, ports: [5672]}

- names: [registry.k8s.io/e2e-test-images/agnhost, k8s.gcr.io/e2e-test-images/agnhost]
  tags: '2\.[1-5]?\d(\.\d)?'
  entrypoint: [/agnhost]
  command: [pause]
  base: alpine
  programs: [host, ss]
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
  programs: [ps, ip]
  size_mb: 84
  memory_mib: 10
  files:
    /server.js: |
      // Answers every request on port 8080 with the name of its pod and its version.
  servers:
    - run: node server.js
      ports: [8080]
      ignores_term: true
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
    - {run: coredns, daemon: coredns}

- names: [registry.k8s.io/kube-proxy]
  memory_mib: 16
  servers:
    - {run: kube-proxy, daemon: kube-proxy, ports: []}

- names: [kindest/kindnetd]
  command: [/bin/kindnetd]
  memory_mib: 12
  servers:
    - {run: kindnetd, daemon: kindnetd, ports: []}

# The control plane. `runtime/components/` starts these servers, with the ports that the flags name.
- names: [registry.k8s.io/etcd]
  tags: '3\.[4-6]\.\d{1,2}-\d'
  command: [etcd]
  tools: [sh]
  programs: [etcdctl, etcdutl]
  replies:
    - {run: etcd --version, prints: "etcd Version: 3.6.5\nGo OS/Arch: linux/amd64"}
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
