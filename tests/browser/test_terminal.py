from playwright.sync_api import expect


def test_a_heredoc_is_typed_line_by_line(sandbox):
    sandbox.run("tr a-z A-Z <<EOF")
    expect(sandbox.page.locator("#prompt")).to_have_text(">")
    sandbox.run("quiet")
    sandbox.run("EOF")
    sandbox.shows("QUIET")


def test_the_arrow_keys_recall_history_after_a_reload(sandbox):
    sandbox.run("echo one")
    sandbox.run("echo two")
    sandbox.open("/en/sandbox/")
    sandbox.input.fill("a draft")
    for key, line in [("Up", "echo two"), ("Up", "echo one"), ("Down", "echo two"), ("Down", "a draft")]:
        sandbox.input.press(f"Arrow{key}")
        expect(sandbox.input).to_have_value(line)


def test_tab_completes_and_lists(sandbox):
    sandbox.input.fill("kubectl desc")
    sandbox.input.press("Tab")
    expect(sandbox.input).to_have_value("kubectl describe ")
    sandbox.input.press_sequentially("node n")
    sandbox.input.press("Tab")
    expect(sandbox.input).to_have_value("kubectl describe node node0")
    expect(sandbox.page.locator("#candidates span")).to_have_text(["node01", "node02"])


def test_ctrl_l_clears_for_good(sandbox):
    sandbox.run("echo before")
    sandbox.input.press("Control+l")
    expect(sandbox.output).not_to_contain_text("before")
    sandbox.run("echo after")
    sandbox.page.reload()
    sandbox.shows("after")
    expect(sandbox.output).not_to_contain_text("before")


def test_ctrl_c_stops_a_waiting_command_where_it_was_shown(sandbox):
    sandbox.enter("touch early; echo sta''rted; for n in 1 2 3 4; do sleep 60; done; touch late")
    sandbox.shows("started")
    sandbox.input.press("Control+c")
    sandbox.shows("^C")
    sandbox.run("echo files: $(ls)")
    expect(sandbox.output.locator(".stdout").last).to_have_text("files: early")


def test_a_watch_follows_the_cluster_until_ctrl_c(sandbox):
    sandbox.enter("kubectl get nodes -w")
    sandbox.shows("node02")
    sandbox.page.get_by_role("button", name="node02").click()
    sandbox.page.click("#fault-stopped")
    sandbox.page.click("#skip")
    expect(sandbox.page.locator("#watch")).to_contain_text("NotReady")
    sandbox.input.press("Control+c")
    sandbox.wait_for_prompt()
    expect(sandbox.page.locator("#entries")).to_contain_text("NotReady")


def test_vi_saves_with_wq_and_the_rest_of_the_line_follows(sandbox):
    page = sandbox.page
    sandbox.enter("vi ns.yaml; kubectl apply -f ns.yaml")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.keyboard.type("iapiVersion: v1\nkind: Namespace\nmetadata:\n  name: typed")
    expect(page.locator("#editor .ace_tag").first).to_have_text("apiVersion")
    page.keyboard.press("Escape")
    page.keyboard.type(":q\n")
    expect(page.locator("#notice")).to_contain_text("unsaved")
    page.keyboard.type(":wq\n")
    sandbox.shows("namespace/typed created")
    expect(sandbox.input).to_be_focused()


def test_nano_keeps_unsaved_text_over_a_reload(sandbox):
    page = sandbox.page
    sandbox.enter("nano note; tr a-z A-Z < note")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.keyboard.type("half done")
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#editor-text")).to_contain_text("half done")
    page.keyboard.press("Control+x")
    page.keyboard.type("y\n")
    sandbox.shows("HALF DONE")


def test_kubectl_edit_reopens_with_the_error(sandbox):
    page = sandbox.page
    sandbox.run("kubectl create deployment web --image=nginx; sleep 2")
    sandbox.enter("kubectl edit deployment web")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.keyboard.type(":%s/^  replicas: 1/  replicas: -3/\n:wq\n")
    expect(page.locator("#editor-text")).to_contain_text("must be greater than or equal to 0")
    page.keyboard.type(":%s/replicas: -3/replicas: 3/\n:wq\n")
    sandbox.shows("deployment.apps/web edited")
    expect(page.locator("[data-node] [data-pod]")).to_have_count(3)


def test_a_file_is_uploaded_and_downloaded_unchanged(sandbox):
    page = sandbox.page
    content = "\ufeffapiVersion: v1\r\nkind: Namespace\r\nmetadata:\r\n  name: sent # 送る\r\n".encode()
    page.set_input_files("#upload", {"name": "моё пространство.yaml", "mimeType": "text/yaml", "buffer": content})
    page.click("#files summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "моё пространство.yaml"
    assert download.value.path().read_bytes() == content
    sandbox.run("kubectl apply -f *.yaml")
    sandbox.shows("namespace/sent created")
    with page.expect_download() as download:
        sandbox.run("download *.yaml")
    assert download.value.path().read_bytes() == content


def test_an_oversized_upload_is_refused_with_its_limit(sandbox):
    sandbox.page.set_input_files("#upload", {"name": "big", "mimeType": "text/plain", "buffer": b"x" * (2**20 + 1)})
    expect(sandbox.page.locator("#notice")).to_contain_text("up to 1.0 MB")


def test_saving_leaves_the_cursor_where_it_was(sandbox):
    page = sandbox.page
    sandbox.enter("nano note; tr a-z A-Z < note")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.keyboard.type("one")
    page.keyboard.press("Control+s")
    sandbox.wait_until_saved()
    page.keyboard.type(" two")
    page.keyboard.press("Control+x")
    page.keyboard.type("y\n")
    sandbox.shows("ONE TWO")


def test_a_double_click_on_save_leaves_the_next_file_alone(sandbox):
    page = sandbox.page
    sandbox.enter("nano first; nano second; ls")
    expect(page.locator("#editor .ace_text-input")).to_be_focused()
    page.locator("#editor-save").evaluate("button => { button.click(); button.click(); }")
    sandbox.wait_until_saved()
    expect(page.locator("#editor-name")).to_contain_text("second")
    page.click("#editor-close")
    expect(sandbox.output.locator(".stdout")).to_have_text("first")


def test_run_says_that_the_editor_is_in_the_way(sandbox):
    sandbox.enter("nano note")
    expect(sandbox.page.locator("#editor")).to_be_visible()
    sandbox.page.locator("[data-run]").first.click()
    expect(sandbox.page.locator("#notice")).to_contain_text("The editor is still open")


def test_more_files_than_a_tab_may_queue_are_uploaded_over_one_socket(sandbox):
    reconnections = []
    sandbox.page.on("websocket", lambda socket: reconnections.append(socket))
    # Outside the listed folder: a slow browser that gets the whole list for each file falls behind, and is cut off.
    sandbox.run("mkdir /tmp/many; cd /tmp/many")
    sandbox.enter("for n in 1 2 3; do sleep 2; done")
    files = [{"name": f"file-{number}", "mimeType": "text/plain", "buffer": b""} for number in range(210)]
    sandbox.page.set_input_files("#upload", files)
    expect(sandbox.page.locator("#upload")).to_have_value("")  # Every file has been read.
    expect(sandbox.page.locator("#connection")).to_have_attribute("data-state", "saved", timeout=120_000)
    sandbox.run('echo "$(ls | wc -l) files"')
    sandbox.shows("210 files")
    assert reconnections == []


def test_the_edit_button_types_nothing_into_an_open_heredoc(sandbox):
    page = sandbox.page
    sandbox.run("touch note")
    sandbox.run("cat <<EOF")
    page.click("#files summary")
    page.get_by_role("button", name="Edit").click()
    expect(page.locator("#notice")).to_contain_text("busy")
    sandbox.run("EOF")
    page.click("#files summary")
    page.get_by_role("button", name="Edit").click()
    expect(page.locator("#editor-name")).to_contain_text("note")
    expect(sandbox.output.get_by_text("nano")).to_have_count(1)
