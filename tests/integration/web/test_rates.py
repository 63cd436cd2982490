import json

from tests.support.sockets import new_session, run, socket


def test_a_class_shares_its_address_and_each_learner_has_a_rate_of_their_own(own_server):
    own_server.start(PLAYGROUND_SANDBOXES_PER_HOUR="2", PLAYGROUND_COMMANDS_PER_MINUTE="30")
    hasty, calm, late = (new_session(own_server) for _ in range(3))
    with socket(own_server, hasty) as page:
        for number in range(60):
            page.send(json.dumps({"type": "line", "id": str(number), "text": "true"}))
        while "more than 30 commands a minute" not in page.recv(30):
            pass
        with socket(own_server, calm) as other:
            assert "wait their turn" not in run(other, "true")
    with socket(own_server, late) as page:
        assert "used up its 2 new sandboxes an hour" in page.first
    with socket(own_server, calm) as page:
        page.send(json.dumps({"type": "reset"}))
        assert "node01" in run(page, "kubectl get nodes")
