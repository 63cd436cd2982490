def test_history_expansion_and_ctrl_d_are_captured_as_what_they_ran(author):
    terminal = author.terminal()
    for line in ("kubectl create namespace one", "^one^two", "kubectl run !nope", "cat > note <<EOF", "a!b"):
        terminal.send(type="line", text=line, is_typed=True)
    terminal.send(type="end-of-input")
    author.capture()
    created = [f"kubectl create namespace {name}" for name in ("one", "two")]
    assert author.spec.cluster.setup == [*created, "cat > note <<EOF\na!b\nEOF"]
