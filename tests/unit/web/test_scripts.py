import pytest

from playground import paths
from playground.web.scripts import joined


def test_every_script_of_ours_can_be_joined():
    scripts = [path.relative_to(paths.STATIC).as_posix() for path in paths.STATIC.rglob("*.js")]
    assert "js/workspace.js" in scripts
    for script in scripts:
        assert "\nimport " not in joined(paths.STATIC, script)


def test_a_module_stands_once_and_before_those_that_import_it(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "shared.js").write_text("export const one = 1;\nexport async function two() {}\n")
    (tmp_path / "parts/part.js").write_text('import * as shared from "../shared.js";\n')
    (tmp_path / "page.js").write_text('import "./parts/part.js";\nimport { one } from "./shared.js";\n')
    text = joined(tmp_path, "page.js")
    defined = [line.split('"')[1] for line in text.splitlines() if line.startswith("joinedModules[")]
    assert defined == ["shared.js", "parts/part.js", "page.js"]
    assert "return { one, two };" in text
    assert 'const { one } = joinedModules["shared.js"];' in text


@pytest.mark.parametrize(
    "line", ["export let n = 0;", "export default 1;", "export const { one, two } = x;", 'import a from "./a.js";']
)
def test_a_form_that_would_change_its_meaning_is_refused(tmp_path, line):
    (tmp_path / "page.js").write_text(f"{line}\n")
    with pytest.raises(ValueError, match="cannot be joined"):
        joined(tmp_path, "page.js")
