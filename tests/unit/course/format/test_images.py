from importlib.resources import files

import pytest
import yaml
from pydantic import ValidationError

from playground.course.format.images import Image
from playground.course.format.lesson import Lesson
from playground.course.running.start import start_sandbox


def test_each_field_that_a_lesson_may_give_is_one_that_the_built_in_catalogue_uses():
    entries = yaml.safe_load(files("playground.cluster.node.images").joinpath("images.yaml").read_bytes())
    assert Image.model_fields.keys() - set().union(*entries) == set()
    assert Image.model_validate(next(entry for entry in entries if "redis" in entry["names"])).servers


def test_a_lesson_adds_an_image():
    image = {"names": ["acme/shop"], "command": ["shop"], "servers": [{"run": "shop", "ports": [81], "log": "Open."}]}
    spec = {"format": 1, "minutes": 1, "docs": "https://kubernetes.io", "steps": [{"id": "a"}], "images": [image]}
    lesson = Lesson(slug="shop", texts={}, cluster={"setup": "kubectl run shop --image=acme/shop"}, **spec)
    cluster = start_sandbox(lesson, seed=0, now_ms=10**12).cluster
    log = cluster.kubelet.access.log(cluster.api.get("Pod", "default", "shop"), "shop")
    assert ([line.text for line in log], cluster.containers.is_stand_in("acme/shop")) == (["Open."], False)


@pytest.mark.parametrize("fields", [{"names": ["shop:v1"]}, {"names": ["Shop"]}, {"tags": "("}, {"tools": ["crul"]}])
def test_a_mistaken_image_is_refused(fields):
    with pytest.raises(ValidationError):
        Image.model_validate({"names": ["shop"]} | fields)
