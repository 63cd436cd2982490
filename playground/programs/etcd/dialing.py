"""How `etcdctl` reaches etcd, and how it gives up."""

from playground.cluster.client import etcd
from playground.cluster.client.etcd import EtcdConnection
from playground.machinery.go.golang import quote
from playground.machinery.pki import trust
from playground.messages import N_
from playground.programs.etcd.call import BAD_ARGUMENTS, EtcdCall, EtcdError

DEADLINE = "context deadline exceeded"
GIVE_CERTIFICATES = N_(
    "etcd has not answered. It needs `--endpoints`, `--cacert`, `--cert` and `--key`: see its flags in "
    "/etc/kubernetes/manifests/etcd.yaml."
)


def connect_to(call: EtcdCall, endpoint: str) -> EtcdConnection | str:
    """Or why not. Raises for what is wrong on the client's own side."""
    flags = call.flags
    if bool(flags["cert"]) != bool(flags["key"]):
        raise EtcdError(
            f"KeyFile and CertFile must both be present[key: {flags['key']}, cert: {flags['cert']}]", BAD_ARGUMENTS
        )
    certificate, key, authority = (
        call.read(flags[name], BAD_ARGUMENTS) if flags[name] else b"" for name in ("cert", "key", "cacert")
    )
    if flags["cert"] and (problem := trust.pair_error(certificate, key)):
        raise EtcdError(problem, BAD_ARGUMENTS)
    skips_check = flags["insecure-skip-tls-verify"]
    is_secure = flags["cert"] or flags["cacert"] or skips_check or not flags["insecure-transport"]
    url = endpoint if "://" in endpoint else f"{'https' if is_secure else 'http'}://{endpoint}"
    return etcd.dial(call.program.host, url, None if skips_check else authority, certificate)


def connect(call: EtcdCall) -> EtcdConnection:
    """To the first endpoint that can serve."""
    endpoints = call.flags["endpoints"] or [""]
    results = [connect_to(call, endpoint) for endpoint in endpoints]
    if found := next((it for it in results if isinstance(it, EtcdConnection) and it.has_quorum), None):
        return found
    give_up(call, endpoints[-1], results[-1] if isinstance(results[-1], str) else DEADLINE)
    raise EtcdError(DEADLINE)


def give_up(call: EtcdCall, endpoint: str, problem: str, *, is_patient: bool = False) -> None:
    """gRPC tries again until the command's time is up. A patient one has no such limit."""
    call.program.tip(GIVE_CERTIFICATES)
    call.program.pause(None if is_patient else max(call.flags["command-timeout"], 1), "etcd to answer")
    cause = problem if problem == DEADLINE else f"latest balancer error: connection error: desc = {quote(problem)}"
    target = f"etcd-endpoints://0xc0003a81e0/{endpoint.rpartition('://')[2]}"
    error = f"rpc error: code = DeadlineExceeded desc = {cause}"
    call.log(
        "warn",
        "v3@v3.6.5/retry_interceptor.go:65",
        "retrying of unary invoker failed",
        target=target,
        attempt=0,
        error=error,
    )
