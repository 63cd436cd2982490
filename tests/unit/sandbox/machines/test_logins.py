from playground.sandbox.inputs import EditorSave, EndOfInput


def test_the_prompt_follows_ssh_and_sudo_and_the_line_goes_on_after_exit(admin):
    prompts = []
    for line in ("X=home; ssh node01; echo $X", "sudo -i", "cd /etc", "exit"):
        admin.do(line)
        prompts.append(admin.sandbox.terminal().prompt)
    assert prompts == ["learner@node01:~$ ", "root@node01:~# ", "root@node01:/etc# ", "learner@node01:~$ "]
    assert admin.out(EndOfInput()) == "logout\nConnection to node01 closed.\nhome\n"
    assert admin.sandbox.terminal().prompt == "~ $ "


def test_each_machine_has_its_own_files_and_root_its_own_rights(admin):
    assert (
        admin.out("echo a | ssh node01 'cat > f'; ssh node01 cat f; cat f") == "a\ncat: f: No such file or directory\n"
    )
    assert admin.out("scp node01:f g; cat g") == "a\n"
    assert admin.out("sudo echo x > /etc/x") == "bash: /etc/x: Permission denied\n"
    assert admin.out("echo x | sudo tee /etc/x; sudo rm /etc/fstab; cat /etc/x") == "x\nx\n"
    assert admin.out("stat -c %U /etc/x; test -e /etc/fstab || echo gone") == "root\ngone\n"


def test_the_editor_saves_as_root_on_the_node_and_then_gives_the_shell_back(admin):
    admin.do("ssh -t node01 sudo vi /etc/default/kubelet; hostname")
    assert admin.sandbox.open_file().text == "KUBELET_EXTRA_ARGS=\n"
    assert admin.out(EditorSave("changed", close=True)).endswith("controlplane\n")
    assert admin.sandbox.cluster.machines["node01"].read("/etc/default/kubelet") == b"changed\n"


def test_tab_completes_machines_units_and_the_nodes_files(admin):
    assert admin.sandbox.complete("ssh root@node").candidates == ["root@node01 ", "root@node02 "]
    assert admin.sandbox.complete("sudo systemctl restart ku").candidates == ["kubelet "]
    admin.do("ssh node01\ntouch only-here")
    assert admin.sandbox.complete("cat on").candidates == ["only-here "]


def test_a_host_path_is_the_machines_own_folder(admin):
    mount = '"volumeMounts":[{"name":"h","mountPath":"/h"}]'
    container = f'{{"name":"a","image":"nginx",{mount}}}'
    volume = '{"name":"h","hostPath":{"path":"/tmp/d"}}'
    spec = f'{{"nodeName":"controlplane","volumes":[{volume}],"containers":[{container}]}}'
    line = f"""mkdir /tmp/d; echo in > /tmp/d/a; kubectl run a --image=nginx --overrides='{{"spec":{spec}}}'; sleep 3"""
    assert admin.out(f"{line}; kubectl exec a -- cp /h/a /h/b; cat /tmp/d/b") == "pod/a created\nin\n"


def test_ssh_reaches_only_the_clusters_machines(admin):
    assert "Could not resolve hostname nowhere" in admin.out("ssh nowhere true")
    assert "No route to host" in admin.out("ssh 10.0.0.99 true")
    assert "limit of 4 commands" in admin.out("sudo sudo sudo sudo sudo true")


def test_looking_around_stores_nothing(admin):
    before = admin.sandbox.cluster.dump()[0]["machines"]
    admin.do("ssh node01 'sudo ls -R /etc /var/log; systemctl status kubelet; sudo crictl ps'; sudo cat /etc/hosts")
    assert admin.sandbox.cluster.dump()[0]["machines"] == before
