from playwright.sync_api import expect


def test_two_tiers_talk_through_a_service_until_its_selector_breaks(sandbox):
    page, service = sandbox.page, sandbox.page.locator('[data-service="back"]')
    fetch = "clear; kubectl exec deployment/front -- wget -qO- -T 2 back"
    sandbox.run("kubectl create deployment back --image=nginx --replicas=2; kubectl expose deployment back --port=80")
    sandbox.run("kubectl create deployment front --image=busybox -- sleep 3600; kubectl rollout status deploy/front")
    expect(service).to_contain_text("pods ready: 2 of 2")
    expect(page.locator("[data-pod]", has_text="⇄ back")).to_have_count(2)
    sandbox.run(fetch)
    sandbox.shows("Welcome to nginx!")

    sandbox.run("kubectl set selector service back app=bakc")
    expect(service).to_contain_text("selects no pod")
    service.click()
    expect(page.locator("#story")).to_contain_text("app=bakc")
    sandbox.run(fetch)
    sandbox.shows("Connection refused")
    expect(sandbox.output).not_to_contain_text("Welcome")

    sandbox.run("kubectl set selector service back app=back")
    sandbox.run(fetch)
    sandbox.shows("Welcome to nginx!")


def test_restarts_and_unreadiness_show_on_a_pod(sandbox):
    probe = '{"name":"shy","image":"nginx","readinessProbe":{"tcpSocket":{"port":81}}}'
    sandbox.run(f"""kubectl run shy --image=nginx --overrides='{{"spec":{{"containers":[{probe}]}}}}'""")
    sandbox.run("kubectl run crash --image=busybox -- sh -c 'exit 1'; sleep 60")
    expect(sandbox.page.locator('[data-pod="shy"]')).to_contain_text("Running, not ready")
    expect(sandbox.page.locator('[data-pod="crash"]')).to_contain_text("CrashLoopBackOff")
    expect(sandbox.page.locator('[data-pod="crash"]')).to_contain_text("restarts: 3")


def test_a_shell_in_a_pod_survives_a_reload(sandbox):
    sandbox.run("kubectl run web --image=nginx; kubectl wait --for=condition=Ready pod/web")
    sandbox.run("kubectl exec -it web -- sh")
    sandbox.run("cd /usr/share/nginx/html")
    sandbox.open("/en/sandbox/")
    sandbox.run("echo $HOSTNAME has $(ls index*)")
    sandbox.shows("web has index.html")
    sandbox.run("exit")
    expect(sandbox.page.locator("#prompt")).to_have_text("~ $")


def test_following_a_log_gives_the_prompt_back_when_the_container_ends(sandbox):
    sandbox.run("kubectl run brief --image=busybox --restart=Never -- sh -c 'sleep 50; echo $((6 * 7))'; sleep 2")
    sandbox.enter("kubectl logs -f brief; echo after''wards")
    expect(sandbox.page.locator("#prompt")).to_be_empty()
    sandbox.page.click("#skip")
    sandbox.shows("42\nafterwards")
    sandbox.wait_for_prompt()
