FROM_INPUT = "xargs kubectl create configmap note --from-literal"


def test_history_expansion_and_ctrl_d_are_captured_as_what_they_ran(author):
    terminal = author.terminal()
    for line in ("kubectl create namespace one", "^one^two", "kubectl run !nope", f"{FROM_INPUT} <<EOF", "a=b!c"):
        terminal.send(type="line", text=line, is_typed=True)
    terminal.send(type="end-of-input")
    author.capture()
    created = [f"kubectl create namespace {name}" for name in ("one", "two")]
    assert author.spec.cluster.setup == [*created, f"{FROM_INPUT} <<EOF\na=b!c\nEOF"]
