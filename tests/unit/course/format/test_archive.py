import io
import random
import stat
import struct
import tracemalloc
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import paths
from playground.course.format.archive import MAX_ZIP_BYTES, from_zip, to_zip
from playground.course.format.bundle import MAX_TOTAL_BYTES, example_files, load_files, read_folder
from playground.course.format.loading import lesson_folders, load_lesson
from playground.course.problems import LessonError

FILES = example_files() | {"notes/Übung が.txt": b"\xff\r\n\0", ".editorconfig": b""}


class Unmarked(zipfile.ZipInfo):
    """An entry whose name is stored in an encoding that the zip does not name."""

    def __init__(self, name, encoding="utf-8"):
        super().__init__(name)
        self.encoding = encoding

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.encoding), self.flag_bits


class Pipe(io.BytesIO):
    """Makes zipfile write sizes after the data, as Finder does."""

    def seek(self, *_):
        raise OSError


def entry(name, **attributes):
    made = zipfile.ZipInfo(name)
    for key, value in attributes.items():
        setattr(made, key, value)
    return made


def zipped(entries, method=zipfile.ZIP_DEFLATED, output=io.BytesIO):
    content = output()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data, method)
    return content.getvalue()


def explorer(top):
    files = FILES | {"Thumbs.db": b"x", "desktop.ini": b"x"}
    return zipped({entry(top + name, create_system=0, external_attr=0x20): data for name, data in files.items()})


def powershell(top):
    files = {"notes/": b""} | FILES
    return zipped({entry((top + name).replace("/", "\\"), create_system=0): data for name, data in files.items()})


def finder(top):
    files = {top + name: data for name, data in ({"notes/": b"", ".DS_Store": b"x"} | FILES).items()}
    files |= {"__MACOSX/": b"", f"__MACOSX/{top}._en.md": b"\0\5\26\7"}
    return zipped({Unmarked(unicodedata.normalize("NFD", name)): data for name, data in files.items()}, output=Pipe)


def info_zip(top):
    files = {"notes/": b"", ".git/HEAD": b"x"} | FILES
    return zipped({top + name: data for name, data in files.items()}, zipfile.ZIP_STORED)


def patched(content, offset, layout, value):
    """Changes a field of the last entry in the central directory."""
    changed = bytearray(content)
    struct.pack_into(layout, changed, content.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


def refusal(content):
    with pytest.raises(LessonError) as caught:
        from_zip(content)
    return str(caught.value)


@pytest.mark.parametrize("make", [explorer, powershell, finder, info_zip])
@pytest.mark.parametrize(("top", "name"), [("", ""), ("./", ""), ("web/", "web"), ("Meine Übung/が/", "が")])
def test_zips_as_people_make_them_give_the_same_files(make, top, name):
    assert from_zip(make(top)) == (name, FILES)


@pytest.mark.parametrize(("top", "encoding"), [("Übung", "cp850"), ("演習表", "cp932"), ("Урок", "cp866")])
def test_the_folder_around_a_lesson_may_be_named_in_a_windows_code_page(top, encoding):
    files = example_files()
    assert from_zip(zipped({Unmarked(f"{top}/{name}", encoding): data for name, data in files.items()}))[1] == files


def test_the_example_saved_and_zipped_on_windows_is_the_same_lesson():
    saved = {f"web\\{name}": b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for name, data in example_files().items()}
    assert load_files(*from_zip(zipped(saved))) == load_files("web", example_files())


def test_a_zip_goes_out_and_in_with_nothing_lost():
    assert from_zip(to_zip("web", FILES)) == ("web", FILES)


def test_the_largest_lesson_fits_in_a_zip():
    files = {"lesson.yaml": random.Random(1).randbytes(MAX_TOTAL_BYTES)} | {f"{n:0300}": b"" for n in range(99)}
    assert from_zip(to_zip("web", files))[1] == files


def test_every_built_in_lesson_survives_a_zip():
    for folder in lesson_folders(paths.LESSONS):
        assert load_files(*from_zip(to_zip(folder.name, read_folder(folder)))) == load_lesson(folder)


def test_a_folder_is_read_without_litter_or_links(tmp_path):
    folder = tmp_path / "web"
    for name, data in (FILES | {".DS_Store": b"x", ".git/HEAD": b"x", "../private/key": b"x"}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    (folder / "key").symlink_to(tmp_path / "private/key")
    (folder / "private").symlink_to(tmp_path / "private")
    assert read_folder(folder) == FILES


REFUSED = {
    "a parent folder": ({"../x": b""}, "../x: This path leads out"),
    "a parent folder behind backslashes": ({"a\\..\\..\\x": b""}, "leads out"),
    "an absolute path": ({"/x": b""}, "leads out"),
    "a drive": ({"C:\\x": b""}, "leads out"),
    "a link": ({entry("x", external_attr=(stat.S_IFLNK | 0o777) << 16): b"en.md"}, "x: This is a link"),
    "a name twice": ({"./en.md": b""}, "stands twice"),
    "a name in two cases": ({"EN.md": b""}, "stands twice"),
    "a name composed and decomposed": ({"ü": b"", "u\u0308": b""}, "stands twice"),
    "a file that is also a folder": ({"en.md/x": b""}, "stands twice"),
    "a line break in a name": ({"a\nb": b""}, "a?b: This path has a control character"),
    "a long name": ({"a" * 401: b""}, "over 400"),
    "a name in a code page": ({Unmarked("Übung.txt", "cp850"): b""}, "not stored as UTF-8"),
    "too many files": ({str(n): b"" for n in range(99)}, "may have 100 files"),
    "too many entries": ({f"{n}/": b"" for n in range(1000)}, "over 1000 entries"),
    "a bomb": ({"zeros": bytes(MAX_TOTAL_BYTES)}, "zeros: The files hold over 2 MiB"),
}


@pytest.mark.parametrize(("entries", "words"), REFUSED.values(), ids=REFUSED)
def test_a_bad_entry_is_refused_with_its_cause(entries, words):
    assert words in refusal(zipped(example_files() | entries))


def test_a_bad_zip_is_refused_with_its_cause():
    good = to_zip("web", example_files())
    assert "over 3 MiB" in refusal(bytes(MAX_ZIP_BYTES + 1))
    assert "encrypted" in refusal(patched(good, 8, "<H", 1))
    assert "unusual way" in refusal(zipped(example_files(), zipfile.ZIP_BZIP2))
    assert "several lessons" in refusal(zipped({"a/lesson.yaml": b"", "b/lesson.yaml": b""}))
    for content in (zipped({}), zipped({"slides.pdf": b""})):
        assert "no lesson.yaml" in refusal(content)
    for content in (b"", b"format: 1", good[:-30], patched(good, 16, "<I", 0)):
        assert "not a zip, or it is damaged" in refusal(content)


def test_a_bomb_that_understates_its_size_is_never_inflated():
    bomb = patched(zipped({"lesson.yaml": bytes(50_000_000)}), 24, "<I", 100)
    tracemalloc.start()
    try:
        assert "damaged" in refusal(bomb)
        assert tracemalloc.get_traced_memory()[1] < MAX_TOTAL_BYTES
    finally:
        tracemalloc.stop()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dictionaries(st.integers(1, 350), st.integers(0, 255), min_size=1, max_size=4))
def test_a_damaged_zip_gives_true_contents_or_a_message(changes):
    files = {"lesson.yaml": b"format: 1\n", "が": b"# Title\n" * 9}
    content = bytearray(to_zip("web", files))
    for position, value in changes.items():
        content[position % len(content)] = value
    try:
        outcome = set(from_zip(bytes(content))[1].values()) <= set(files.values())
    except LessonError as error:
        outcome = bool(error.problems)
    assert outcome
