"""The same keys go to the page's vi and to real vim, which must end with the same text."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.editor import KEY, Editor

TEXT = (
    "kind: Service\nmetadata:\n  name: service-a  \n\n  labels: {app: web, tier: web}\n\tport: 80 (a+b)\nlast: 8080\n"
)
DEFAULTS = "set et ts=2 sw=2 bs=2"
CASES = r"""
:%s/service/web/<CR>
:set ic<CR>:%s/service/web/<CR>
:set ic scs<CR>:%s/Service/x/<CR>:%s/KIND/y/<CR>:%s/\cLAST/z/<CR>
:%s/SERVICE/x/i<CR>
:%s/web/x/<CR>:%s/a/b/g<CR>
:%s/web/x/<CR>:%s/kind//<CR>
:%s/(a+b)/[&|\&]/<CR>
:%s/\(\w\+\): \(\d\{2,}\)/\2=\u\1/<CR>
:%s/\v(\w+): (\d+)$/\U\1\E $2/<CR>
:%s/\<80\>/1/<CR>:%s/{app/x/<CR>
:%s/\s\+$//<CR>:%s/^/#/<CR>
:%s/$/;/g<CR>
:1s/x*/-/g<CR>
:%s#, #,\r    #<CR>
:%s/:\n\s*/: /<CR>
:%s/name: \zs.*\ze-a/x/<CR>
:%s/[^a-z :]\|[[:digit:]]/_/g<CR>
:%s/l.\{-}:/x/ | 1d<CR>
:%s/\V(a+b)/./<CR>
:%s/a/X/gc<CR>ynyq
:5s/web/x/<CR>&
/service<CR>x
/Service\|web<CR>nnrXNrY
?web<CR>D
d/name<CR>
5Gfw*cwx<Esc>
/e$<CR>x
:g/web\|^$/d<CR>
:v/a/d<CR>
:g/^ /s/a/X/<CR>
:g/:/m0<CR>
:g/^  /normal A;<CR>
:2,3normal I# <CR>
:2,3d<CR>p
:2,3y<CR>Gp
:2t$<CR>:1m3<CR>
:/name/,$-1d<CR>
:$d<CR>:0put<CR>
:3<CR>x:+2<CR>x
:sort<CR>
:1,3j<CR>
:2,5><CR>
:3,5<<CR>:1>> 2<CR>
3>>j.
2GVjj>.
2GVj2>
3GVG<
>G
2G>}
:set sw=4<CR>>>j>>..
:set noet ts=8 sw=4<CR>>>j>>>>
:set tabstop=4 shiftwidth=0<CR>>>:retab<CR>
<C-v>jjI  <Esc>
3G<C-v>jjI# <Esc>
<C-v>jld
<C-v>j$A;<Esc>
l<C-v>j>
Vj:s/^/#/<CR>:'<,'>s/^/!/<CR>
Gdd
Gddp
GddkP
3GdG
dGix<Esc>
GVkdp
Gyyp
Gyykp
Go- x<Esc>
ggOx<Esc>
5Gccx<Esc>
2Gyjggp
ddpxp
3Gox<CR>y<Esc>
:set ai<CR>3Gox<CR>y<CR><CR>z<Esc>
:set autoindent<CR>3Go<Esc>
:set ai<CR>5GOx<Esc>
:set ai paste<CR>3Gox<CR><Tab>y<Esc>:set nopaste<CR>3Goz<Esc>
:set ts=4<CR>ia<Tab>b<Tab><BS>c<Esc>
:set noet<CR>i<Tab>a<Esc>
:set sts=4 ts=8 noet<CR>i<Tab><Tab><Tab>a<CR><Tab><BS>b<Esc>
:se et sts=4<CR>i<Tab><Tab><BS>a<Esc>
:set et!<CR>i<Tab><Esc>
3GA<C-t><C-t><C-d><Esc>
2GVjcx<Esc>
G3ccx<Esc>p
:set ai<CR>3GSx<Esc>
l<C-v>jlcx<Esc>
wvecx<Esc>jCy<Esc>
d/^last<CR>
Gf8<C-a>0<C-x>
qa:s/a/X/<CR>jq2@a
qaA;<Esc>jq@a
A;<Esc>j.ox<Esc>.
cwx<Esc>j0.
5Gci{x<Esc>
wdwJ~
""".strip().split("\n")
CONTROLS = {"Esc": "\x1b", "CR": "\r", "BS": "\b", "Tab": "\t"}


def in_real_vim(folder, keys):
    typed = KEY.sub(lambda key: CONTROLS.get(key[1]) or chr(ord(key[1][-1]) % 32), keys)
    (folder / "f").write_text(TEXT)
    (folder / "keys").write_text(f"{typed}\x1b\x1b:wq\r")
    command = ["vim", "-N", "-n", "-u", "NONE", "-i", "NONE", "--not-a-term", "--cmd", DEFAULTS, "-s", "keys", "f"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL, timeout=60)
    return (folder / "f").read_text()


@pytest.fixture
def vi(sandbox):
    sandbox.page.set_input_files("#upload", {"name": "f", "mimeType": "text/plain", "buffer": TEXT.encode()})
    sandbox.shows("/home/learner/f")
    return Editor(sandbox)


@pytest.mark.skipif(not shutil.which("vim"), reason="needs vim")
def test_editing_keys_do_what_they_do_in_vim(vi, tmp_path):
    vi.open("vi f")
    differences = []
    for keys in CASES:
        vi.type(keys)
        if (ours := f"{vi.text}\n") != (real := in_real_vim(tmp_path, keys)):
            differences.append(f"{keys}\n  ours {ours!r}\n  vim  {real!r}")
        vi.type("<Esc>:set all& | e! | 1<CR>")
    assert not differences, "\n".join(differences)


def test_u_takes_back_one_whole_command(vi):
    vi.open("vi g").type("ione two<CR>three<Esc>Ax<Esc>:%s/e/E/g<CR>dd").holds("onE two")
    vi.type("uu").holds("one two\nthreex").type("u").holds("one two\nthree").type("u").holds("")
    vi.type("<C-r>").holds("one two\nthree")


def test_each_way_out_saves_or_discards(vi):
    saving = [":wq<CR>", ":wq!<CR>", ":x<CR>", "ZZ", ":wqa<CR>", ":w!<CR>:q<CR>", ":w|q<CR>", ":wq ./f<CR>"]
    discarding = [":q!<CR>", ":qa!<CR>", "ZQ", ":e!<CR>:q<CR>", ":cq<CR>", ":wq! other<CR>", ":saveas new<CR>:q<CR>"]
    for keys in saving + discarding:
        vi.open("echo ab > f; vi f").type(f"x{keys}").wait_until_closed()
        assert (keys, vi.file("f")) == (keys, "b\n" if keys in saving else "ab\n")
        expect(vi.offers).to_have_count(0)
    assert vi.file("other") == vi.file("new") == "b\n"


def test_writing_under_another_name_leaves_the_open_file_unsaved(vi):
    vi.open("vi f").type("dG:wq other<CR>")
    expect(vi.message).to_contain_text("E37")
    vi.type("u:w other<CR>")
    expect(vi.message).to_contain_text("E13: File exists")
    vi.type(":1,2w! other<CR>x:w %.bak<CR>:q!<CR>").wait_until_closed()
    assert [vi.file(name) for name in ("f", "other", "f.bak")] == [TEXT, "kind: Service\nmetadata:\n", TEXT[1:]]


def test_a_copy_from_kubectl_edit_applies_nothing(vi):
    vi.open("kubectl create cm c --from-literal=a=old; kubectl edit cm c")
    vi.type(":%s/old/new/<CR>:w other.yaml<CR>:q!<CR>").wait_until_closed()
    vi.workspace.shows("Edit cancelled, no changes made")
    assert "a: new" in vi.file("other.yaml")


def test_keys_typed_after_reading_a_file_act_on_what_was_read(vi):
    vi.open("printf 'a\\nb\\n' > part; echo top > g; vi g")
    vi.type(":r part<CR>2>>Goend<Esc>:0r part<CR>:wq<CR>", key_by_key=True)
    assert vi.wait_until_closed().file("g") == "a\nb\ntop\n  a\n  b\nend\n"


def test_whole_words_from_a_phones_keyboard_wait_for_a_file_that_is_being_read(vi):
    vi.open("echo a > part; echo top > g; vi g")
    reads = []
    vi.page.route("**/file/*", lambda route: reads.append(route), times=1)
    vi.type(":r part<CR>o")
    vi.page.keyboard.insert_text("<the end> 😀")
    vi.type("<Esc>:0r part<CR>:wq<CR>")
    assert vi.text == "top"
    while not reads:
        vi.page.wait_for_timeout(10)
    reads[0].continue_()
    assert vi.wait_until_closed().file("g") == "a\ntop\na\n<the end> 😀\n"


def test_vimrc_sets_options_and_names_what_it_cannot(vi):
    vimrc = '" mine\nset nonu ai sw=3 mouse=a\nsyntax on\nau FileType yaml setlocal ts=5\ninoremap jk <esc>\n'
    vi.workspace.run(f"cat > ~/.vimrc <<'EOF'\n{vimrc}EOF")
    vi.open("vi new.yaml")
    expect(vi.message).to_have_text('~/.vimrc, line 2: The option "mouse=a" is unknown, or not simulated here')
    expect(vi.page.locator(".ace_gutter")).to_be_hidden()
    vi.type("iajk>>ob<Tab>cjk:set number ts?<CR>").holds("   a\n   b c")
    expect(vi.page.locator(".ace_gutter")).to_be_visible()
    expect(vi.message).to_have_text("tabstop=5")
    vi.type(":wq<CR>").wait_until_closed().open("rm .vimrc; vi g").type("ijk<Esc>>>").holds("  jk")
    vi.type("ZQ").wait_until_closed()


def test_vi_starts_at_a_line_or_a_pattern(vi):
    for place, line in [("+3", "  name"), ("+", "last"), ("+/tier", "  labels"), ("+99", "last")]:
        vi.open(f"vi {place} f").type("dd")
        assert line not in vi.text
        vi.type("ZQ").wait_until_closed()


def test_what_is_not_simulated_says_so_and_changes_nothing(vi):
    vi.open("vi f")
    commands = ["!ls", "%!sort", "r !ls", "w !cat", "w >> f", "e other", "sp", r"s/k\@=//", r"s/k/\=1/", "set si"]
    for keys in [*(f":{command}<CR>" for command in commands), "=G", "gqq", "U", "/kind/e<CR>"]:
        vi.type(f":noh<CR>{keys}")
        expect(vi.message).to_contain_text("not simulated here")
        assert (keys, f"{vi.text}\n") == (keys, TEXT)
