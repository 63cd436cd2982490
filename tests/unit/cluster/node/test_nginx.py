"""nginx's refusals, in the words of the real one (1.22), and its answers."""

import pytest

CONFIG = "volumes: [{name: v, configMap: {name: conf}}]\nrestartPolicy: Never"
MOUNT = "volumeMounts: [{name: v, mountPath: /etc/nginx/conf.d}]"
PLACE = " in /etc/nginx/conf.d/a.conf:1"
REFUSED = {
    "server { listen 81 }": f'unexpected "}}"{PLACE}',
    "server { listen 81 root /a; }": f'invalid parameter "root"{PLACE}',
    "events {}": f'"events" directive is not allowed here{PLACE}',
    "\ufeffserver {}": f'unknown directive "\ufeffserver"{PLACE}',
    "server { listen 443 ssl; }": f'no "ssl_certificate" is defined for the "listen ... ssl" directive{PLACE}',
    "server { location / { proxy_pass http://nope:80; } }": f'host not found in upstream "nope"{PLACE}',
    'server { return 200 "$nope"; }': 'unknown "nope" variable',
}


def serve(world, config):
    world.create("ConfigMap", "conf", data={"a.conf": config})
    world.run(image="nginx", container=MOUNT, spec=CONFIG, seconds=2)


@pytest.mark.parametrize(("config", "message"), REFUSED.items())
def test_a_broken_configuration_ends_the_container(world, config, message):
    serve(world, config)
    assert (world.status(), world.log()[-1][20:]) == ("Error", f"[emerg] 1#1: {message}")


def test_locations_are_chosen_and_proxied_as_nginx_does(world):
    serve(
        world,
        "server { listen 80;\r\n location = /a { return 200 exact; } location /a { proxy_pass http://127.0.0.1:81/b; }"
        " location ~ x$ { return 403; } location /loop { proxy_pass http://127.0.0.1; } }"
        " server { listen 81; return 200 $request_uri; }",
    )
    assert [world.get(80, path).body for path in ("/a", "/a/1?q=2")] == ["exact", "/b/1?q=2"]
    assert [world.get(80, path).status for path in ("/ax", "/loop", "/none")] == [403, 502, 404]


@pytest.mark.parametrize(
    ("image", "context", "status"),
    [
        ("nginx", "{runAsUser: 1000}", "Error"),
        ("nginx", "{capabilities: {drop: [ALL]}}", "Error"),
        ("nginxinc/nginx-unprivileged", "{runAsNonRoot: true, capabilities: {drop: [ALL]}}", "Running"),
        ("nginxinc/nginx-unprivileged", "{readOnlyRootFilesystem: true}", "Error"),
    ],
)
def test_nginx_needs_its_folders(world, image, context, status):
    world.run(image=image, container=f"securityContext: {context}", spec="restartPolicy: Never", seconds=2)
    assert world.status() == status
