import pytest

PKI = "/etc/kubernetes/pki/etcd"
FLAGS = f"--cacert {PKI}/ca.crt --cert {PKI}/server.crt --key {PKI}/server.key"
ETCDCTL = f"sudo etcdctl {FLAGS}"
MANIFEST = "/etc/kubernetes/manifests/etcd.yaml"


def use_folder(folder):
    return f"sudo sed -i 's#path: /var/lib/etcd.*#path: {folder}#' {MANIFEST}; sleep 60"


def test_a_snapshot_brings_a_deployment_back_and_the_old_folder_keeps_its_own(admin):
    admin.do("kubectl create deployment web --image=nginx --replicas=2; kubectl rollout status deployment web")
    pods = admin.out("kubectl get pods -o name")
    admin.do(
        f"{ETCDCTL} snapshot save /opt/a.db; kubectl delete deployment web; kubectl run later --image=nginx; sleep 40"
    )
    admin.do(f"sudo etcdutl snapshot restore /opt/a.db --data-dir /var/lib/etcd-new; {use_folder('/var/lib/etcd-new')}")
    assert admin.out("kubectl get pods -o name") == pods
    assert admin.out("kubectl get pods -A --no-headers | grep -vc '1/1 *Running'") == "0\n"
    assert admin.out(use_folder("/var/lib/etcd"), "kubectl get pods -o name") == "pod/later\n"


def test_a_snapshot_holds_custom_resources(admin):
    names = "{kind: Pet, plural: pets}"
    version = "{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}"
    head = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pets.example.com}"
    spec = f"{{group: example.com, scope: Cluster, names: {names}, versions: [{version}]}}"
    admin.do(f"printf '%s\\n' --- '{{{head}, spec: {spec}}}' | kubectl create -f -")
    admin.do("printf 'apiVersion: example.com/v1\\nkind: Pet\\nmetadata: {name: rex}' | kubectl create -f -")
    assert '"kind":"Pet"' in admin.out(f"{ETCDCTL} get /registry/example.com/pets/rex")
    admin.do(f"{ETCDCTL} snapshot save /opt/a.db; kubectl delete crd pets.example.com")
    admin.do(f"sudo etcdutl snapshot restore /opt/a.db --data-dir /var/lib/etcd-new; {use_folder('/var/lib/etcd-new')}")
    assert admin.out("kubectl get pets -o name") == "pet.example.com/rex\n"
    assert "could not find the requested resource" in admin.out(use_folder("/var/lib/etcd"), "kubectl get pets")


def test_a_folder_that_is_not_mounted_gives_an_empty_cluster(admin):
    admin.do(
        f"kubectl create namespace shop; sudo sed -i 's#--data-dir=.*#--data-dir=/var/lib/other#' {MANIFEST}; sleep 60"
    )
    assert 'User "kubernetes-admin" cannot list' in admin.out("kubectl get namespaces")
    assert admin.out("sudo kubectl --kubeconfig /etc/kubernetes/super-admin.conf get nodes") == "No resources found\n"
    admin.do(f"sudo sed -i 's#--data-dir=.*#--data-dir=/var/lib/etcd#' {MANIFEST}; sleep 90")
    assert admin.out("kubectl get namespace shop -o name") == "namespace/shop\n"
    assert admin.out("kubectl get pods -A --no-headers | grep -vc '1/1 *Running'") == "0\n"


def test_the_pod_saves_into_its_volume(admin):
    admin.do(f"kubectl -n kube-system exec etcd-controlplane -- etcdctl {FLAGS} snapshot save /var/lib/etcd/a.db")
    assert "TOTAL KEYS" in admin.out("sudo etcdutl snapshot status /var/lib/etcd/a.db -w table")
    outcome = admin.do("sudo etcdctl snapshot status /var/lib/etcd/a.db")
    assert any(chunk.stream == "tip" and "etcdutl" in chunk.text for chunk in outcome.chunks)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"etcdctl {FLAGS} member list", f"open {PKI}/server.key: permission denied"),
        ("sudo etcdctl member list", "error reading server preface: EOF"),
        (f"sudo etcdctl --cacert {PKI}/ca.crt member list", "certificate required"),
        (f"{ETCDCTL} --cacert {PKI}/../ca.crt member list", "certificate signed by unknown authority"),
        (f"{ETCDCTL} --endpoints https://node01:2379 member list", "connection refused"),
        (f"{ETCDCTL} snapshot save a.db; echo | sudo tee -a a.db; sudo etcdutl snapshot restore a.db", "sha256"),
    ],
)
def test_mistakes(admin, command, message):
    assert message in admin.out(command)


def test_an_encrypted_secret_needs_its_key(admin):
    manifest, path = "/etc/kubernetes/manifests/kube-apiserver.yaml", "/etc/kubernetes/pki/enc.yaml"
    providers = "[{aescbc: {keys: [{name: one, secret: $(openssl rand -base64 32)}]}}, {identity: {}}]"
    head = "apiVersion: apiserver.config.k8s.io/v1\\nkind: EncryptionConfiguration"
    admin.do(f'printf "{head}\\nresources: [{{resources: [secrets], providers: {providers}}}]" | sudo tee {path}')
    admin.do(f"sudo sed -i '/- kube-apiserver$/a\\    - --encryption-provider-config={path}' {manifest}; sleep 60")
    admin.do("kubectl create secret generic a --from-literal=word=nougat")
    assert (
        admin.out(f"{ETCDCTL} get /registry/secrets/default/a | grep -ao 'k8s:enc:.*:one\\|nougat'")
        == "k8s:enc:aescbc:v1:one\n"
    )
    admin.do(f"sudo sed -i /encryption-provider/d {manifest}; sleep 60")
    assert "identity transformer tried to read encrypted data" in admin.out("kubectl get secret a")


def test_a_snapshot_mends_a_cluster_whose_keys_were_all_deleted(admin):
    admin.do(f"{ETCDCTL} snapshot save /opt/a.db; {ETCDCTL} del / --prefix; sleep 60")
    assert "Forbidden" in admin.out("kubectl get nodes")
    admin.do(f"sudo etcdutl snapshot restore /opt/a.db --data-dir /var/lib/etcd-new; {use_folder('/var/lib/etcd-new')}")
    assert admin.out("kubectl get pods -A --no-headers | grep -vc '1/1 *Running'") == "0\n"
    assert admin.out("kubectl get nodes --no-headers | grep -c ' Ready'") == "2\n"
