"""What a stranger does: install from an archive or a clone, or use ./run. Takes the last commit."""
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from bench.data import write_answers
from ui.cli.inputs import B3, many_answers, write
from support.program import ROOT, environment


def run(*command, cwd=None, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment(env),
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    run("git", "clone", f"file://{ROOT}", tmp_path / "clone")
    return tmp_path / "clone"


def unpack_archive(clone):
    run("meson", "setup", "build", cwd=clone)
    run("meson", "dist", "-C", "build", "--no-tests", "--formats", "gztar", cwd=clone)
    [archive] = (clone / "build" / "meson-dist").glob("*.tar.gz")
    run("tar", "xf", archive, cwd=clone.parent)
    shutil.rmtree(clone)
    return clone.parent / archive.name.removesuffix(".tar.gz")


def check_exports(prefix):
    exported = set(run("nm", "-Dj", "--defined-only", prefix / "lib" / "libtailor.so").split())
    headers = "".join(path.read_text() for path in (prefix / "include" / "tailor").glob("*.h"))
    code = re.sub(r"(?ms)/\*.*?\*/|^#.*?$|^static inline.*?^}", "", headers)
    assert exported == set(re.findall(r"\b(tailor_\w+)\(", code))


def check_library(prefix, example):
    env = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"), "LD_LIBRARY_PATH": str(prefix / "lib")}
    flags = run("pkg-config", "--cflags", "--libs", "tailor", env=env).split()
    run("cc", "-std=c11", "-Wall", "-Werror", example, *flags, "-o", prefix / "example")
    assert run(prefix / "example", env=env)
    for header in (prefix / "include" / "tailor").glob("*.h"):
        run("cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-xc", header, *flags)
    check_exports(prefix)


@pytest.mark.parametrize("origin", ["clone", "archive"])
def test_an_installation_stands_alone(tmp_path, clone, origin):
    source = clone if origin == "clone" else unpack_archive(clone)
    prefix = tmp_path / "prefix"
    run("meson", "setup", "build", f"--prefix={prefix}", "--libdir=lib", cwd=source)
    run("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)

    assert "RMSE" in run(prefix / "bin" / "tailor", "demo", cwd=tmp_path)
    for name in ("man/man1/tailor.1", "bash-completion/completions/tailor",
                 "zsh/site-functions/_tailor", "tailor/demo.csv"):
        assert (prefix / "share" / name).stat().st_size > 0
    check_library(prefix, prefix / "share" / "doc" / "tailor" / "example.c")


def test_run_keeps_relative_paths_and_a_clean_output(tailor, clone):
    words = "score", write("bank.csv", B3), many_answers(8), "--format", "csv"
    assert run(os.path.relpath(clone / "run"), *words) == tailor(*words).stdout
    assert "RMSE" in run("./run", "demo", cwd=clone)


def test_a_processor_without_avx2(tailor):
    if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("qemu-x86_64 is not installed, or this is another kind of processor")
    tailor("bank", "generate", "--items", 8, "--model", "2pl", "--out", "bank.csv")
    write_answers(Path("bank.csv"), 300, Path("answers.csv"))
    for line in ("simulate @demo --examinees 300", "score bank.csv answers.csv",
                 "calibrate answers.csv --model 2pl"):
        words = line.split()
        emulated = run("qemu-x86_64", "-cpu", "Nehalem", *tailor.command(*words))
        assert emulated == tailor(*words, env={"TAILOR_ISA": "portable"}).stdout
