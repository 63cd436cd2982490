import hashlib
from importlib.resources import files

import pytest

from playground.sandbox.storage.packing import FormatError, bodies, pack

BODY = b'{"apiVersion":"v1","kind":"Pod","metadata":{"name":"one of a kind"}}\n'


def test_the_dictionary_that_stored_sandboxes_need_never_changes():
    content = (files("playground.sandbox.storage") / "dictionary-2.zst").read_bytes()
    assert hashlib.sha256(content).hexdigest() == "33bf6d02395b78032e097c0d582db9644cc8d4a6a49222104ac841613b393429"


def test_a_save_that_is_cut_short_or_altered_is_refused():
    save = pack(BODY, is_delta=False)
    assert list(bodies(save)) == [BODY]
    altered = save[:-10] + bytes([save[-10] ^ 1]) + save[-9:]
    for damaged in (*(save[:size] for size in range(len(save))), altered):
        with pytest.raises(FormatError):
            list(bodies(damaged))
