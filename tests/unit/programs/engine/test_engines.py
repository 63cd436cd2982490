import gzip
import io
import json
import tarfile

import pytest

from playground.host.stops import LimitReached
from playground.limits import DEFAULT_LIMITS
from playground.programs.engine import dockerfile, tar_files, tips
from playground.sandbox.inputs import Interrupt

WEB = {
    "web/Dockerfile": "\ufeff# A page\r\nFROM nginx:1.29\r\nCOPY index.html \\\r\n  /usr/share/nginx/html/\r\n",
    "web/index.html": "one\n",
}
STAGES = """\
ARG BASE=alpine
FROM golang AS unused
RUN go build
FROM $BASE AS first
ARG WHO=world
WORKDIR /src
COPY . .
RUN echo "hello $WHO" > made.txt && rm gone.txt
FROM busybox
RUN addgroup -g 2000 team && adduser -D -u 1500 -G team app
ENV GREETING="good day" PLACE=/app
LABEL stage=last
WORKDIR $PLACE
COPY --from=first --chown=app:team /src ./
USER app
EXPOSE 8080
ENTRYPOINT ["sh", "-c"]
CMD ["cat made.txt; ls; id -un; stat -c %u:%g made.txt; echo $GREETING $KUBERNETES_PORT; exit 3"]
"""
PUSHED = "registry.playground.test/web:1"
PRIVATE = "registry.playground.test/private/web:1"
both = pytest.mark.parametrize("engine", ["docker", "podman"])


@pytest.fixture
def user(new_learner):
    return new_learner(files=WEB, runs_containers=True)


def tips_of(outcome):
    return [chunk.text for chunk in outcome.chunks if chunk.stream == "tip"]


def waiting(user, pod):
    user.let_pass(5000)
    return user.out(f"kubectl get pod {pod} -o jsonpath='{{..waiting.message}}'")


@both
def test_a_built_server_answers_on_its_published_port_until_it_is_stopped(user, engine):
    built = user.out(f"{engine} build -t web web")
    assert {"docker": "naming to docker.io/library/web:latest", "podman": "tagged localhost/web:latest"}[
        engine
    ] in built
    assert user.out(f"{engine} run -d --name a -p 8080:80 web >/dev/null; curl -s localhost:8080") == "one\n"
    assert user.do(f"{engine} run --rm -d -p 8080:80 web").status in (125, 126)
    assert (
        user.out(f"{engine} exec a sh -c 'echo two > /usr/share/nginx/html/index.html'; curl -s localhost:8080")
        == "two\n"
    )
    assert '"GET / HTTP/1.1" 200' in user.out(f"{engine} logs --tail 1 a")
    assert user.out(f"{engine} ps --format '{{{{.Names}}}} {{{{.Ports}}}}'") == "a 0.0.0.0:8080->80/tcp\n"
    assert ":8080" in user.out("ss -ltn")
    assert user.do(f"{engine} rm a").status
    assert user.do(f"{engine} rmi web").status
    assert user.do(f"{engine} stop a; curl -s localhost:8080").status == 7
    assert "Exited (0)" in user.out(f"{engine} ps -a")
    assert user.out(f"{engine} start a; curl -s localhost:8080") == "a\ntwo\n"
    assert "Deleted: " in user.out(f"{engine} rm -f a; {engine} rmi web")
    assert user.out(f"{engine} ps -aq; {engine} images -q web; kubectl get pods -A -o name") == ""


def test_stages_variables_users_and_ignored_files(new_learner):
    files = {"app/Dockerfile": STAGES, "app/.dockerignore": "Docker*\r\n**/*.log\r\n"}
    user = new_learner(
        files=files | dict.fromkeys(("app/gone.txt", "app/kept.txt", "app/a.log"), ""), runs_containers=True
    )
    built = user.do("docker build --build-arg WHO=you -t app app")
    assert built.status == 0, built.stderr
    ran = user.do("docker run --rm app")
    assert (ran.stdout.split("\n"), ran.status) == (
        ["hello you", "kept.txt", "made.txt", "app", "1500:2000", "good day", ""],
        3,
    )
    config = json.loads(user.out("docker inspect app"))[0]["Config"]
    assert (config["ExposedPorts"], config["Labels"], config["WorkingDir"]) == (
        {"8080/tcp": {}},
        {"stage": "last"},
        "/app",
    )
    assert (
        user.out("docker save app | gzip > app.tgz; podman load -i app.tgz")
        == "Loaded image: docker.io/library/app:latest\n"
    )
    assert user.out("podman run app 'cat made.txt'; docker ps -aq; sudo podman images -q") == "hello you\n"


@pytest.mark.parametrize(
    "step", ["FROM alpine\\nRUN apk add curl", "FROM debian\\nRUN apt-get update; true", "FROM golang\\nRUN go build"]
)
def test_a_run_that_cannot_work_fails_and_says_why(user, step):
    outcome = user.do(f"printf '{step}' | podman build -t x -f - web")
    assert (outcome.status > 0, tips.RUN_CANNOT in tips_of(outcome)) == (True, True)
    assert user.out("podman images -q x") == ""


def test_bad_input_gets_a_message(user):
    mistakes = {
        "FORM nginx": "unknown instruction: FORM",
        "RUN true": "no build stage",
        "FROM ngnix": "pull access denied",
        "FROM nginx\\nCOPY ../.kube/config /": '"/.kube/config": not found',
        "FROM nginx\\nENV A": "must have two arguments",
        "FROM nginx\\nUSER ann\\nRUN id": "unable to find user ann",
        "FROM busybox\\nRUN sleep infinity": "does not end",
        "FROM busybox\\nENV A=aaaa" + "\\nENV A=$A$A$A$A" * 12: "limit of",
    }
    for text, message in mistakes.items():
        assert message in user.out(f"printf '{text}' | docker build -f - web")
    assert "must be lowercase" in user.out("docker build -t Web web")
    assert "damaged" in user.out("docker load -i web/index.html")
    assert user.do("docker run busybox nothing").status == 127


def test_a_pod_runs_what_was_pushed_and_its_node_keeps_that(user):
    user.do(f"docker build -t {PUSHED} -t me/web:1 web")
    user.do(f"kubectl run early --image={PUSHED}; kubectl run mine --image=me/web:1")
    assert "not found" in waiting(user, "early")
    assert "pull access denied" in waiting(user, "mine")
    assert tips.ONE_REGISTRY in tips_of(user.do("docker push me/web:1"))
    assert user.out(f"docker push -q {PUSHED} >/dev/null; sleep 40; kubectl exec early -- curl -s localhost") == "one\n"
    user.do(f"echo two > web/index.html; docker build -t {PUSHED} web; docker push {PUSHED}; docker image prune -f")
    node = user.out("kubectl get pod early -o jsonpath={.spec.nodeName}")
    for name, policy, page in ("kept", "IfNotPresent", "one\n"), ("new", "Always", "two\n"):
        placed = json.dumps({"spec": {"nodeName": node}})
        user.do(f"kubectl run {name} --image={PUSHED} --image-pull-policy={policy} --overrides='{placed}'; sleep 5")
        assert user.out(f"kubectl exec {name} -- curl -s localhost") == page
    assert user.out("kubectl exec early -- curl -s localhost") == "one\n"
    assert json.loads(user.out("curl -s https://registry.playground.test/v2/web/tags/list"))["tags"] == ["1"]


def test_a_private_repository_needs_a_login_and_a_pull_secret(user):
    assert "authentication required" in user.out(f"podman build -t {PRIVATE} web; podman push {PRIVATE}")
    assert "invalid username/password" in user.out("podman login -u learner -p guess registry.playground.test")
    login = "echo playground | podman login -u learner --password-stdin registry.playground.test"
    assert user.do(f"{login} && podman push {PRIVATE}").status == 0
    for name, password in ("wrong", "guess"), ("right", "playground"):
        spec = json.dumps({"spec": {"imagePullSecrets": [{"name": name}]}})
        user.do(
            f"kubectl create secret docker-registry {name} --docker-server=registry.playground.test "
            f"--docker-username=learner --docker-password={password}; "
            f"kubectl run {name} --image={PRIVATE} --image-pull-policy=Always --overrides='{spec}'"
        )
    user.do(f"kubectl run none --image={PRIVATE} --image-pull-policy=Always")
    assert "no basic auth credentials" in waiting(user, "none")
    assert "401 Unauthorized" in waiting(user, "wrong")
    assert user.out("kubectl exec right -- curl -s localhost") == "one\n"


def test_a_container_holds_the_terminal_and_follows_the_clock(user):
    user.do("docker pull busybox; docker pull nginx; docker run --rm -it -v ./web:/web busybox")
    assert user.out("cat /web/index.html; echo new > /web/new") == "one\n"
    assert user.do("exit 4").status == 4
    assert user.out("cat web/new; docker ps -aq; echo piped | docker run --rm -i busybox cat") == "new\npiped\n"
    assert user.out("docker run --rm busybox sh -c 'echo $(echo a); sleep 20; echo b'") == "a\nb\n"
    user.do("docker run -d --name deaf busybox sleep 1000")
    before_ms = user.now_ms
    assert (
        user.out("docker stop deaf; docker inspect -f '{{.State.ExitCode}} {{json .Args}}' deaf")
        == 'deaf\n137 ["1000"]\n'
    )
    assert user.now_ms - before_ms == 10_000
    assert tips.DETACH in tips_of(user.do("docker run --rm nginx"))
    user.let_pass(5000)
    user.do(Interrupt())
    assert user.out("docker ps -a --format '{{.Names}}'") == "deaf\n"
    assert user.sandbox.complete("docker logs d").candidates == ["deaf "]


def test_words_follow_quotes_and_variables():
    words = dockerfile.words_of(r"""a="$X y" b='$X' c=${Y:-z}\ w "" ${X:+set}""", {"X": "x"})
    assert words == ["a=x y", "b=$X", "c=z w", "", "set"]


def archive_of(*members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in members:
            archive.addfile(tarfile.TarInfo(name))
    return packed.getvalue()


def test_an_archive_stays_in_its_folder_and_within_the_limits():
    assert list(tar_files.unpack(archive_of("../../etc/passwd"), DEFAULT_LIMITS)) == ["/etc/passwd"]
    for bomb in gzip.compress(bytes(DEFAULT_LIMITS.file_bytes + 1), 1), archive_of(*map(str, range(2001))):
        with pytest.raises(LimitReached):
            tar_files.unpack(bomb, DEFAULT_LIMITS)
