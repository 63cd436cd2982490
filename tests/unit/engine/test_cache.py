from uuid import uuid4

from playground.cluster.cluster import Cluster
from playground.engine.cache import SandboxCache
from playground.engine.live import LiveSandbox
from playground.sandbox.sandbox import Sandbox


def saved(files):
    return LiveSandbox(Sandbox.load(Sandbox.new(Cluster.new(), files).dump()))


def test_the_sandbox_that_has_rested_longest_makes_room():
    sandbox, (first, second, third) = saved({}), (uuid4() for _ in range(3))
    cache = SandboxCache(2 * sandbox.sandbox.estimated_bytes())
    for stamp in (first, second, first, third):
        cache.keep(stamp, sandbox)
    assert [cache.take(stamp) for stamp in (first, second, third, third)] == [sandbox, None, sandbox, None]


def test_a_sandbox_with_large_files_takes_the_room_of_many_and_is_kept():
    small, large, (first, second) = saved({}), saved({"zeros": "0" * 5_000_000}), (uuid4(), uuid4())
    cache = SandboxCache(10 * small.sandbox.estimated_bytes())
    cache.keep(first, small)
    cache.keep(second, large)
    assert (cache.take(first), cache.take(second)) == (None, large)
