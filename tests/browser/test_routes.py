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
