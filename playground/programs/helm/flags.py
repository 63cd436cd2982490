"""Flags that several commands have."""

from playground.programs.kubectl.flags import Flag

GLOBAL = (
    Flag("burst-limit", "How many requests may be sent at once.", "int", default=100),
    Flag("color", "When to colour the output.", default="auto", choices=("auto", "never")),
    Flag("debug", "Print more, and print manifests even if they are not valid.", "bool"),
    Flag("help", "Show this command's help.", "bool", "h"),
    Flag("kube-apiserver", "The address of the API server."),
    Flag("kube-as-group", "Act as a member of this group; may be repeated.", "array"),
    Flag("kube-as-user", "Act as this user."),
    Flag("kube-context", "Use this context of the kubeconfig."),
    Flag("kube-insecure-skip-tls-verify", "Do not check the server's certificate.", "bool"),
    Flag("kube-token", "A bearer token to sign in with."),
    Flag("kubeconfig", "Read this kubeconfig file."),
    Flag("namespace", "Work in this namespace.", short="n"),
    Flag("qps", "How many requests may be sent in a second."),
    Flag("repository-cache", "The folder for the indexes of repositories."),
    Flag("repository-config", "The file that lists the repositories."),
)
OUTPUT = Flag("output", "Print a table, json or yaml.", short="o", default="table", choices=("json", "table", "yaml"))
REVISION = Flag("revision", "Use this revision, and not the latest.", "int")
TIMEOUT = Flag("timeout", "How long to wait for each hook, and for --wait.", "duration", default=300_000)
WAIT = Flag(
    "wait",
    "Wait until the objects are ready; without it, only hooks are waited for.",
    default="hookOnly",
    bare="watcher",
    choices=("hookOnly", "legacy", "watcher"),
)
NO_HOOKS = Flag("no-hooks", "Run no hooks.", "bool")
DESCRIPTION = Flag("description", "What the history says of this revision.")
DRY_RUN = Flag(
    "dry-run",
    "Change nothing: with client, only render; with server, also ask the cluster.",
    default="none",
    bare="unset",
    choices=("client", "none", "server"),
)
KUBE_VERSION = Flag("kube-version", "The version of Kubernetes that templates see.")
SKIP_SCHEMA = Flag("skip-schema-validation", "Do not check the values against values.schema.json.", "bool")
VALUES = (
    Flag("values", "A YAML file of values; may be repeated, and the last wins.", "slice", "f"),
    Flag("set", "Values, as in a=1,b.c=two,list={x,y}.", "array"),
    Flag("set-string", "As --set, but each value is a string.", "array"),
    Flag("set-file", "As --set, but each value is the content of the file that it names.", "array"),
    Flag("set-json", "As --set, but each value is JSON.", "array"),
    Flag("set-literal", "One value, taken exactly as written.", "array"),
)
ACCESS = (
    *(Flag(name, "Accepted, and without effect here.", hidden=True) for name in ("username", "password", "ca-file")),
    *(Flag(name, "Accepted, and without effect here.", hidden=True) for name in ("cert-file", "key-file", "keyring")),
    *(
        Flag(name, "Accepted, and without effect here.", "bool", hidden=True)
        for name in ("insecure-skip-tls-verify", "pass-credentials", "plain-http")
    ),
)
CHART_SOURCE = (
    Flag("version", "The chart's version, or a range such as ^1.0; by default the newest."),
    Flag("repo", "The address of the repository that has the chart."),
    Flag("devel", "Also take pre-releases.", "bool"),
    Flag("verify", "Check the chart's signature.", "bool", simulated=False),
    *ACCESS,
)
DEPENDENCY_UPDATE = Flag("dependency-update", "Fetch the chart's dependencies first, if any are missing.", "bool")
DEPLOYING = (
    *(TIMEOUT, WAIT, NO_HOOKS, DRY_RUN),
    Flag("wait-for-jobs", "With --wait, also wait until Jobs have completed.", "bool"),
    Flag("force-conflicts", "Take fields over from their other owners.", "bool"),
    Flag("force-replace", "Replace objects whole, instead of patching them.", "bool"),
    Flag("force", "", "bool", deprecated="use --force-replace instead"),
)
REDEPLOYING = (
    Flag(
        "server-side",
        "Whether to apply server-side; auto does as before.",
        default="auto",
        choices=("auto", "false", "true"),
    ),
    Flag("cleanup-on-fail", "On failure, delete the objects that this created.", "bool"),
    Flag("history-max", "Keep at most this many revisions; 0 keeps all.", "int", default=10),
)
INSTALLING = (
    *(*VALUES, *CHART_SOURCE, *DEPLOYING, DESCRIPTION, SKIP_SCHEMA, DEPENDENCY_UPDATE),
    Flag("create-namespace", "Create the namespace if it is missing.", "bool"),
    Flag("rollback-on-failure", "Wait, and take the change back if it fails.", "bool"),
    Flag("atomic", "", "bool", deprecated="use --rollback-on-failure instead"),
    Flag("disable-openapi-validation", "Do not check the manifests before sending them.", "bool"),
    Flag("enable-dns", "Let templates look up host names.", "bool", simulated=False),
    Flag("hide-notes", "Do not print NOTES.txt.", "bool"),
    Flag("hide-secret", "With --dry-run, leave Secrets out of the output.", "bool"),
    Flag("labels", "Labels for the release, as in team=a,tier=web.", "slice", "l"),
    Flag("post-renderer", "A plugin that changes the rendered manifests.", simulated=False),
    Flag("render-subchart-notes", "Also print the notes of subcharts.", "bool"),
    Flag("skip-crds", "Do not install what is in crds/.", "bool"),
    Flag("take-ownership", "Adopt existing objects, whoever they belong to.", "bool"),
)
NAMING = (
    Flag("generate-name", "Make up the release's name.", "bool", "g"),
    Flag("name-template", "A template for the release's name."),
    Flag("replace", "Use the name of a release that failed or was uninstalled.", "bool"),
    Flag("server-side", "Apply server-side.", "bool", default=True),
)
