import pytest

from playground.course.format.bundle import example_files, load_files
from playground.course.format.lesson import Lesson, StepText, Text, TextPart
from playground.course.format.loading import load_lesson
from playground.course.format.rendering import render

TASK = "Give the pod the label `tier=front`."

PROSE = {
    "emphasis around Japanese brackets": ("これは**「必須」**です", "これは<strong>「必須」</strong>です"),
    "emphasis that ends a Japanese sentence": ("**必須です。**次に", "<strong>必須です。</strong>次に"),
    "emphasis before a Korean particle": ("**레이블(label)**을", "<strong>레이블(label)</strong>을"),
    "emphasised code before a particle": ("**`NotIn`**은", "<strong><code>NotIn</code></strong>은"),
    "light emphasis before a particle": ("*필수(a)*이고 *무시(b)*된다", "<em>필수(a)</em>이고 <em>무시(b)</em>된다"),
    "a star between spaces": ("あ * い * う", "あ * い * う"),
    "underscores inside a word": ("あ_い_う", "あ_い_う"),
    "a script": ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
    "an image": ("![a](ftp://example.org/a.png)", '!<a target="_blank" rel="noopener noreferrer">a</a>'),
    "a script link": ("[a](javascript:alert(1))", "[a](javascript:alert(1))"),
}


@pytest.mark.parametrize(("markdown", "html"), PROSE.values(), ids=PROSE)
def test_prose(example, markdown, html):
    page = render(load_lesson(example(en=(TASK, markdown))), "en")
    assert page.steps[1].blocks[0].html == f"<p>{html}</p>\n"


def test_blocks_follow_the_text_and_take_their_content_from_the_spec(example):
    page = render(load_lesson(example()), "en")
    step = page.steps[0]
    assert (page.title, page.summary, step.title) == ("Your first pod", "Start a pod, and label it.", "Start it")
    assert [block.kind for block in step.blocks] == ["file", "command", "prose", "command", "goals"]
    assert '<span class="nt">apiVersion</span>' in step.blocks[0].html
    assert step.blocks[1].text == "kubectl apply -f web.yaml"
    assert step.goal_labels == {"runs": "The pod <code>web</code> is running"}


def test_a_directive_in_a_code_block_is_only_text(example):
    page = render(load_lesson(example(en=(TASK, "```\n::run apply\n## Not a step\n```"))), "en")
    assert page.steps[1].blocks[0].html == "<pre><code>::run apply\n## Not a step\n</code></pre>\n"


def test_a_missing_language_falls_back_to_english(example):
    lesson = load_lesson(example(de=("Your first pod", "Dein erster Pod")))
    pages = [render(lesson, language) for language in ("de", "ko")]
    assert [(page.language, page.title) for page in pages] == [("de", "Dein erster Pod"), ("en", "Your first pod")]


def test_markup_in_a_stored_lesson_is_sanitised(example):
    stored = load_lesson(example()).model_dump_json()
    stored = stored.replace("<code>", "<code onclick=x()><script>x()</script>").replace("nginx", "<script>")
    page = repr(render(Lesson.model_validate_json(stored), "en"))
    assert "<code>web</code>" in page
    assert "<script" not in page
    assert "onclick" not in page


def test_without_english_the_first_language_is_shown(example):
    folder = example(de=("Your first pod", "Dein erster Pod"))
    (folder / "en.md").rename(folder / "ru.md")
    lesson = load_lesson(folder)
    assert [render(lesson, language).language for language in ("en", "ja", "ru")] == ["de", "de", "ru"]
    assert lesson.text_in("en").title == "Dein erster Pod"


def test_every_piece_of_html_in_a_stored_lesson_is_sanitised():
    bad = '<a href="javascript:x()" onclick="x()">a</a><script>x()</script>'
    lesson = load_files("web", example_files())
    step = StepText(
        title="",
        parts=[TextPart(kind=kind, value=bad) for kind in ("prose", "prediction", "reveal", "prose")],
        hints=[bad],
        **{name: {"a": bad} for name in ("goal_labels", "choices", "replies")},
    )
    text = Text(title="", summary="", steps={each.id: step for each in lesson.steps})
    page = repr(render(lesson.model_copy(update={"texts": {"en": text}}), "en").steps[0])
    assert (page.count(">a</a>"), page.count("x()")) == (7, 0)


def test_a_long_file_is_shown_plain_and_still_as_text(example):
    lesson = load_lesson(example(spec=("    kind: Pod\n", "    kind: <b>\n" * 1000)))
    html = render(lesson, "en").steps[0].blocks[0].html
    assert html.count("kind: &lt;b&gt;\n") == 1000
    assert "<" not in html
