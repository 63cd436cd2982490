"""Flags that several verbs have. `KubectlCall` and `select` read them; a verb only lists them."""

from playground.programs.kubectl.flags import Flag

FILENAME = Flag("filename", "A file or folder of manifests that name the objects; - is standard input.", "slice", "f")
RECURSIVE = Flag("recursive", "Also read the folders inside a folder given with -f.", "bool", "R")
KUSTOMIZE = Flag("kustomize", "Build the objects from a kustomization folder.", short="k")
FILE_FLAGS = (FILENAME, RECURSIVE, KUSTOMIZE)

SELECTOR = Flag("selector", "Only objects whose labels match, as in -l 'app=web,tier!=db,env in (a,b)'.", short="l")
FIELD_SELECTOR = Flag("field-selector", "Only objects whose fields match, as in status.phase=Running.")
ALL = Flag("all", "Take every object of the given types in the namespace.", "bool")
ALL_NAMESPACES = Flag("all-namespaces", "Look in every namespace, whatever --namespace says.", "bool", "A")
LOCAL = Flag("local", "Work on the manifests given with -f alone, and leave the cluster out of it.", "bool")
CHUNK_SIZE = Flag("chunk-size", "Fetch long lists in pieces of this size; 0 fetches them whole.", "int", default=500)

DRY_RUN = Flag(
    "dry-run",
    "Change nothing: with client, only show what would be sent; with server, have the server check it too.",
    default="none",
    bare="unchanged",
    choices=("client", "none", "server"),
)
VALIDATE = Flag(
    "validate",
    "What to do about unknown or repeated fields: strict (or true) fails, warn warns, ignore (or false) drops them.",
    default="strict",
    bare="strict",
    choices=("false", "ignore", "strict", "true", "warn"),
)
RECORD = Flag(
    "record",
    "Note this command in the kubernetes.io/change-cause annotation.",
    "bool",
    deprecated="--record will be removed in the future",
)


def field_manager(default: str) -> Flag:
    return Flag("field-manager", "The name under which the fields written are owned.", default=default)


GLOBAL_FLAGS = (
    Flag("as", "Act as this user."),
    Flag("as-group", "Act as a member of this group; may be repeated.", "array"),
    Flag("as-uid", "Act as the user with this UID."),
    Flag("cache-dir", "Where kubectl keeps its cache.", default="/home/learner/.kube/cache"),
    Flag("certificate-authority", "A file with the certificate of the cluster's authority."),
    Flag("client-certificate", "A file with the client's TLS certificate."),
    Flag("client-key", "A file with the client's TLS key."),
    Flag("cluster", "Use this cluster of the kubeconfig."),
    Flag("context", "Use this context of the kubeconfig."),
    Flag("disable-compression", "Ask the server not to compress its answers.", "bool"),
    Flag("help", "Show this command's help.", "bool", "h", hidden=True),
    Flag("insecure-skip-tls-verify", "Do not check the server's certificate.", "bool"),
    Flag("kubeconfig", "Read this kubeconfig file."),
    Flag("kuberc", "Read preferences from this file.", simulated=False),
    Flag("log-flush-frequency", "How long log lines may wait to be written.", "duration", default=5000),
    Flag("match-server-version", "Fail unless the server has kubectl's own version.", "bool"),
    Flag("namespace", "Work in this namespace.", short="n"),
    Flag("password", "The password for basic authentication.", simulated=False),
    Flag("profile", "Which profile of kubectl itself to capture.", default="none", simulated=False),
    Flag("profile-output", "Where to write that profile.", default="profile.pprof"),
    Flag("request-timeout", "How long one request may take, as in 1s or 2m; 0 is without limit.", default="0"),
    Flag("server", "The address of the API server.", short="s"),
    Flag("tls-server-name", "The name to expect in the server's certificate."),
    Flag("token", "A bearer token to sign in with."),
    Flag("user", "Use this user of the kubeconfig."),
    Flag("username", "The name for basic authentication.", simulated=False),
    Flag("v", "How much kubectl logs about its own work.", "int32", "v", simulated=False),
    Flag("vmodule", "Log levels for single source files.", simulated=False),
    Flag("warnings-as-errors", "Fail if the server sends a warning.", "bool"),
)
