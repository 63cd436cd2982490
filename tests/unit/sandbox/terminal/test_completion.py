import pytest

COMPLETIONS = {
    "a command": ("kube", 0, ["kubeadm ", "kubectl ", "kubelet "]),
    "a command after a pipe": ("ls | egr", 5, ["egrep "]),
    "an alias": ("kge", 0, ["kget "]),
    "a file, escaped": ("cat my", 4, ["my\\ pod.yaml "]),
    "a file after an escaped space": ("cat my\\ p", 4, ["my\\ pod.yaml "]),
    "a folder stays open": ("vi ap", 3, ["app/"]),
    "a path from home": ("vi ~/app/", 3, ["~/app/a.yaml "]),
    "dot files only on request": ("ls .k", 3, [".kube/"]),
    "only folders for cd": ("cd ", 3, ["app/"]),
    "a file after a redirection": ("k get pods > my", 13, ["my\\ pod.yaml "]),
    "a verb": ("kubectl desc", 8, ["describe "]),
    "names, through an alias": ("kget nodes no", 11, ["node01 ", "node02 "]),
    "names, under watch": ("watch -n 1 k get node c", 22, ["controlplane "]),
    "a file for -f": ("k apply -f app/", 11, ["app/a.yaml "]),
    "a file after an equals sign": ("k apply --filename=ap", 19, ["app/"]),
    "a node's fault": ("node pressure node01 d", 21, ["disk "]),
    "nothing in an open quote": ("echo 'zz", 5, []),
}


@pytest.mark.parametrize(("line", "start", "candidates"), COMPLETIONS.values(), ids=COMPLETIONS)
def test_completes(new_learner, line, start, candidates):
    learner = new_learner(files={"my pod.yaml": "", "app/a.yaml": ""})
    learner.do("alias kget='k get'")
    assert learner.sandbox.complete(line) == (start, candidates)
