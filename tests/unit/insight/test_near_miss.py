import pytest

from playground.insight.causes import story_of
from playground.insight.causes.standing import NEAR_MISS
from playground.machinery.objects import uid_of
from tests.support.placing import sandbox_after

# A Service's selector, the labels of pods p0, p1 and so on, and what the story points at.
CASES = {
    "a letter too many": ("app=webb", ["app=db", "app=web"], ["p1 app=web"]),
    "swapped letters": ("app=wbe", ["app=db", "app=web"], ["p1 app=web"]),
    "a wrong letter": ("version=v2", ["version=beta", "version=v1"], ["p1 version=v1"]),
    "capitals": ("app=Web", ["app=webs", "app=web"], ["p1 app=web"]),
    "a word left out": ("app=menu", ["app=client", "app=menu-server"], ["p1 app=menu-server"]),
    "the nearer of two": ("app=frontendd", ["app=frontent", "app=frontend"], ["p1 app=frontend"]),
    "a misspelt key": ("ap=web", ["app=db", "app=web"], ["p1 app=web"]),
    "the key of kubectl run": ("app=web", ["app=db", "run=web"], ["p1 run=web"]),
    "the recommended key": ("app=web", ["app.kubernetes.io/name=web"], ["p0 app.kubernetes.io/name=web"]),
    "two slips": ("app=webb,teir=front", ["app=web,tier=front"], ["p0 app=web", "p0 tier=front"]),
    "one slip before two": ("app=webb,tier=ui", ["app=web,tiers=ui", "app=web,tier=ui"], ["p1 app=web"]),
    "the same app": ("app=web,track=canary", ["app=db,track=canary", "app=web,track=stable"], ["p1 track=stable"]),
    "nothing near": ("app=web", ["app=db", "app=cache", "tier=front"], []),
    "only a word in common": ("app=shop-frontend", ["app=mail-frontend"], []),
    "only a value in common": ("public=true", ["debug=true"], []),
    "only the environment in common": ("app=web,env=prod", ["app=db,env=prod"], []),
}


@pytest.mark.parametrize(("selector", "pods", "expected"), CASES.values(), ids=CASES)
def test_a_service_without_pods_points_at_the_nearest_pod_or_none(selector, pods, expected):
    cluster = sandbox_after(
        *(f"kubectl run p{number} --image=nginx -l {labels}" for number, labels in enumerate(pods)),
        f"kubectl expose pod p0 --name=web --port=80 --selector={selector}",
    ).cluster
    story = story_of(cluster, uid_of(cluster.api.get("Service", "default", "web")))
    assert ["{name} {key}={value}".format(**step.values) for step in story.steps if step.text == NEAR_MISS] == expected
