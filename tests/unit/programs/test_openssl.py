import base64

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from playground.machinery.pki import keys

SELF_SIGNED = "openssl req -x509 -newkey rsa:2048 -nodes -keyout a.key -subj /CN=a 2>/dev/null"


def request(signer, usages, subject="/CN=ann"):
    made = f"openssl req -new -newkey rsa:2048 -nodes -keyout a.key -subj {subject} 2>/dev/null | base64 -w0"
    spec = f"{{request: $({made}), signerName: kubernetes.io/{signer}, usages: [{usages}]}}"
    head = "apiVersion: certificates.k8s.io/v1\\nkind: CertificateSigningRequest\\nmetadata: {name: a}"
    return f'printf "{head}\\nspec: {spec}" | kubectl create -f -; kubectl certificate approve a'


def test_the_same_seed_gives_the_same_bytes(new_learner):
    first, again, other = (new_learner(seed=seed).out(f"{SELF_SIGNED}; cat a.key") for seed in (1, 1, 2))
    assert first == again != other
    assert load_pem_private_key(first.encode(), None).key_size == 2048


@pytest.mark.parametrize("size", keys.RSA_SIZES)
def test_the_listed_numbers_are_primes(size):
    primes = keys.primes_for(size)
    assert all(prime % keys.EXPONENT != 1 and prime % 3 and prime % 5 for prime in primes)
    assert all(pow(2, prime - 1, prime) == 1 for prime in primes[:: len(primes) // 2 + 1])


def test_a_subject_is_asked_for_at_the_keyboard(learner):
    learner.do("openssl genrsa -out a.key; openssl req -new -key a.key -out a.csr; echo finished")
    assert learner.sandbox.terminals[""].prompt == "Country Name (2 letter code) [AU]:"
    assert learner.out(".", ".", "", "it's us", "", "ann", "", "", "") == "finished\n"
    assert learner.out("openssl req -in a.csr -noout -subject") == "subject=O = it's us, CN = ann\n"


def test_a_user_that_the_clusters_authority_signed_by_hand(admin):
    pki = "/etc/kubernetes/pki"
    admin.do("openssl genrsa -out a.key; openssl req -new -key a.key -subj /CN=ann/O=dev -out a.csr")
    admin.do(
        f"sudo openssl x509 -req -in a.csr -CA {pki}/ca.crt -CAkey {pki}/ca.key -CAcreateserial -days 1 -out a.crt"
    )
    admin.do("kubectl config set-credentials ann --client-certificate a.crt --client-key a.key; cd /tmp")
    assert "[dev system:authenticated]" in admin.out("kubectl --user ann auth whoami")
    admin.let_pass(86_401_000)
    assert "Unauthorized" in admin.out("kubectl --user ann get pods")


@pytest.mark.parametrize(
    ("signer", "usages", "message"),
    [
        ("kube-apiserver-client", "server auth", "invalid usage for client certificate: server auth"),
        ("kubelet-serving", "server auth", "subject organization is not system:nodes"),
    ],
)
def test_a_signer_refuses_what_is_not_its_own(admin, signer, usages, message):
    admin.do(request(signer, usages))
    assert "Approved,Failed" in admin.out("kubectl get csr a")
    assert admin.out("kubectl get csr a -o jsonpath='{.status.conditions[1].message}'") == message


def test_an_issued_request_is_cleaned_up(admin):
    admin.do(request("kube-apiserver-client", "client auth"))
    assert base64.b64decode(admin.out("kubectl get csr a -o jsonpath='{.status.certificate}'")).startswith(
        b"-----BEGIN CERT"
    )
    admin.let_pass(3 * 3_600_000)
    assert admin.out("kubectl get csr") == "No resources found\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "genrsa 99999999",
        "rand -hex 99999999999",
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=a -days 99999999999 -set_serial -1",
        "req -new -key a.key -subj /CN=a -addext basicConstraints=CA:FALSE,pathlen:x",
        "req -new -key a.key -subj /CN=a -addext subjectAltName=DNS:bücher",
        "req -new -key a.key -subj /CN=a -config a.key",
        "req -new -newkey rsa:2048 -subj /CN=a",
        "x509 -in a.key",
        "s_client -connect controlplane:6443",
    ],
)
def test_bad_input_is_refused(learner, arguments):
    learner.do("openssl genrsa -out a.key")
    assert learner.out(f"openssl {arguments} >/dev/null 2>&1; echo $?") == "1\n"
