"""The manual is current and its commands work."""
import os
import re
import shlex
import shutil
import subprocess

import pytest

from support.program import PROGRAM, ROOT, environment
from support.terminal import Terminal

MANUAL = PROGRAM.parent / "ui" / "manual"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if page.exists() and blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


def generated(document):
    return subprocess.run([MANUAL / "tailor-manual", document], check=True, capture_output=True,
                          encoding="utf-8").stdout


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def test_the_reference_is_current():
    current = (ROOT / "docs" / "reference.md").read_text() == generated("markdown")
    assert current, "run: meson compile -C build reference"


@pages_with("sh")
def test_shell_blocks_run(tmp_path, page):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    # The real script would start these tests again; test_install.py runs it.
    (tmp_path / "run").write_text('#!/bin/sh\ncase $1 in tests|bench) ;; *) tailor "$@" ;; esac\n')
    (tmp_path / "run").chmod(0o755)
    done = subprocess.run(["bash", "-ex", "-c", "\n".join(blocks(page, "sh"))], cwd=tmp_path,
                          env=environment({"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}),
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "runtime error:" not in done.stderr, done.stderr[-3000:]


def check_names(tailor, line):
    """The line's command and options exist."""
    words = shlex.split(re.split(r" [|<>&#]|;", line)[0])[1:]
    if words[0].startswith("-"):
        return
    text = tailor(*words[:2], "--help").stdout
    for option in (word.split("=")[0] for word in words if word.startswith("--")):
        assert option == "--help" or re.search(rf"^  {option}\s", text, re.MULTILINE), line


@pages_with("console")
def test_console_blocks_name_real_options(tailor, page):
    text = "".join(blocks(page, "console")).replace("\\\n", " ")
    for line in re.findall(r"^(?:[$#] )?(tailor [a-z-].*)", text, re.MULTILINE):
        check_names(tailor, line)


def test_examples_name_real_options(tailor):
    examples = re.findall(r"^\| `(tailor .*?)` \|", generated("markdown"), re.MULTILINE)
    assert len(examples) > 20
    for line in examples:
        check_names(tailor, line.replace("\\|", "|"))


def anchors(page):
    """The page's headings, as GitHub names them in links."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose, re.MULTILINE)}


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"


def test_the_architecture_names_real_files():
    text = (ROOT / "docs" / "architecture.md").read_text()
    paths = re.findall(r"`((?:engine|itembank|sims|ui|tests)/[\w/.]+)`", text)
    for folder, cell in re.findall(r"^\| [^`|]+ \| `([\w/]+)` \| (.*) \|$",
                                   text.split("## One of each")[0], re.MULTILINE):
        paths += [f"{folder}/{name}" for name in re.findall(r"`(\w+\.[ch])`", cell)]
    assert len(paths) > 100
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_man_page_formats_cleanly():
    need("groff")
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=generated("man"),
                          capture_output=True, encoding="utf-8")
    assert done.stderr == "" and "--max-exposure P" in done.stdout


@pytest.mark.parametrize("typed, offered", [
    ("sc", "score"), ("bank imp", "import"), ("score a --estim", "--estimator"),
    ("score a --estimator m", "ml map"), ("score ba", "")])
def test_bash_completion(typed, offered):
    script = f"""{generated("bash")}
        COMP_WORDS=(tailor {typed}) COMP_CWORD={len(typed.split())}
        _tailor tailor "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[*]}}" """
    done = subprocess.run(["bash"], input=script, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.strip() == offered


def test_zsh_completion(tmp_path):
    need("zsh")
    (tmp_path / "_tailor").write_text(generated("zsh"))
    (tmp_path / ".zshrc").write_text(f"fpath+={tmp_path}; autoload compinit; compinit -u; PS1=@\n")
    session = Terminal(["zsh", "-d", "-i"], env={"ZDOTDIR": tmp_path})
    try:
        session.wait_for("@")
        session.type("tailor sco\t--estim\twl\t")
        assert session.wait_for("tailor score --estimator=wle")
    finally:
        session.close()
