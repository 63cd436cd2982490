"""Which names of images exist, beyond those that the catalogue describes."""

import re

HUB = "docker.io/"
LIBRARY = f"{HUB}library/"
_OFFICIAL = """
adminer aerospike almalinux alpine alt amazoncorretto amazonlinux api-firewall arangodb archlinux backdrop bash bonita
buildpack-deps busybox caddy cassandra celery centos chronograf cirros clearlinux clefos clickhouse clojure composer
consul convertigo couchbase couchdb crate crux dart debian django docker drupal eclipse-mosquitto eclipse-temurin
eggdrop elasticsearch elixir emqx erlang euleros express-gateway fedora flink fluentd friendica fsharp gazebo gcc
geonetwork ghost glassfish golang gradle groovy haproxy haskell haxe hello-seattle hello-world hipache hitch hola-mundo
httpd hylang ibm-semeru-runtimes ibmjava influxdb iojs irssi java jenkins jetty jobber joomla jruby julia
kapacitor kibana known kong krakend lightstreamer liquibase logstash mageia mariadb matomo maven mediawiki memcached
mongo mongo-express monica mono mysql nats nats-streaming neo4j neurodebian nextcloud nginx node notary nuxeo odoo
open-liberty openjdk opensuse oraclelinux orientdb owncloud percona perl photon php php-zendserver phpmyadmin piwik
plone postfixadmin postgres pypy python r-base rabbitmq rails rakudo-star rapidoid redis redmine registry rethinkdb
rocket.chat rockylinux ros ruby rust sapmachine satosa sentry silverpeas sl solr sonarqube sourcemage spark spiped storm
swarm swift swipl teamspeak telegraf thrift tomcat tomee traefik ubuntu ubuntu-debootstrap ubuntu-upstart unit varnish
vault websphere-liberty wordpress xwiki yourls znc zookeeper
"""
OFFICIAL_IMAGES = frozenset(_OFFICIAL.split())
"""Docker Hub has no other name without an owner."""
_HUB_MIRROR = re.compile(r"(?:(?:index|registry-1|registry\.hub)\.docker\.(?:io|com)|mirror\.gcr\.io)/(.+)")
_LIBRARY_MIRROR = re.compile(r"[^/]+/(?:.+/)?library/([^/]+)")
# Real images that are one slip away from a known one.
_LOOK_ALIKES = ("mssql", "postgis", "postgrest", "redis6", "redis7", "httpie")


def with_registry(image: str) -> str:
    first, slash, _ = image.partition("/")
    if not slash or not (re.search("[.:A-Z]", first) or first == "localhost"):
        image = HUB + image
    path = image.removeprefix(HUB)
    return LIBRARY + path if image.startswith(HUB) and "/" not in path else image


def original_of(name: str) -> str:
    """The name on Docker Hub that a mirror's stands for, or else the name itself."""
    mirrored = _HUB_MIRROR.fullmatch(name) or _LIBRARY_MIRROR.fullmatch(name)
    return with_registry(mirrored[1]) if mirrored else name


def is_slip_of(known: str, name: str) -> bool:
    """One letter is wrong or missing, two are swapped, or up to two are added."""
    if name.rpartition("/")[2] in _LOOK_ALIKES:
        return False
    same = next((at for at, pair in enumerate(zip(known, name, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return -1 <= len(name) - len(known) <= 2
    a, b = known[same:], name[same:]
    return a[1:] in (b[1:], b) or a in (b[1:], b[2:]) or a == b[1::-1] + b[2:]
