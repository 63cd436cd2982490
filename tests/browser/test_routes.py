"""Ingresses, Gateways and routes on the diagram."""

from playwright.sync_api import expect

from tests.support.browser import violations
from tests.support.routing import gateway, ingress, route, to


def test_a_routes_inspector_traces_a_request_through_its_gateway(sandbox):
    page = sandbox.page
    sandbox.run("kubectl run web --image=nginx --port=80 --expose; kubectl wait --for=condition=Ready pod/web")
    sandbox.run(f"{ingress('site', 'site.test/*=web:8080')}; {gateway()}; {route(to('web'))}")
    expect(page.locator('[data-object="Ingress/site"]')).to_contain_text("has no port 8080")
    page.click('[data-object="HTTPRoute/shop"]')
    expect(sandbox.inspector).to_contain_text("Accepted=True")
    page.click("#trace")
    expect(page.locator('[data-object="Gateway/edge"]')).to_have_attribute("data-way", "2")
    expect(page.locator('[data-pod="web"]')).to_have_attribute("data-way", "5")
    assert not violations(page)


def test_an_autoscaler_has_a_card_and_many_cards_leave_the_pods_in_sight(visit):
    sandbox = visit(viewport={"width": 1280, "height": 720})
    page, card = sandbox.page, sandbox.page.locator('[data-object="HorizontalPodAutoscaler/web"]')
    sandbox.run("kubectl create deployment web --image=nginx; kubectl autoscale deployment web --cpu=50% --max=4")
    sandbox.run("for n in a b c d e f; do kubectl create ingress $n --rule=$n.test/=web:80; done")
    page.click("#skip")
    expect(card).to_contain_text("FailedGetResourceMetric")
    expect(page.locator("[data-pod]")).to_be_in_viewport()
    card.click()
    expect(sandbox.inspector).to_contain_text("missing request for cpu")
    assert not violations(page)
