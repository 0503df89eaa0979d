"""What a stranger does: unpack an archive, use ./run, install, and program against the library.

Takes the last commit.
"""
import csv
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

COMPILERS = {"c": ["cc", "-xc", "-std=c11"], "c++": ["c++", "-xc++", "-std=c++11"]}
STRICT = "-Wall", "-Wextra", "-Werror"


def run(*command, cwd=None, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment(env),
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """An archive made from a clone, and unpacked. Building it once serves every test."""
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    clone = tmp_path_factory.mktemp("stranger") / "clone"
    run("git", "clone", f"file://{ROOT}", clone)
    run("meson", "setup", "build", cwd=clone)
    run("meson", "dist", "-C", "build", "--no-tests", "--formats", "gztar", cwd=clone)
    [archive] = (clone / "build" / "meson-dist").glob("*.tar.gz")
    run("tar", "xf", archive, cwd=clone.parent)
    shutil.rmtree(clone)
    return clone.parent / archive.name.removesuffix(".tar.gz")


@pytest.fixture(scope="module")
def prefix(source):
    folder = source.parent / "prefix"
    run("./run", "--version", cwd=source)
    run("meson", "configure", "build", f"--prefix={folder}", "--libdir=lib", cwd=source)
    run("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)
    return folder


def library_flags(prefix, *options):
    return run("pkg-config", "--cflags", "--libs", *options, "tailor",
               env={"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}).split()


def compiled(prefix, compiler, path):
    run(*compiler, *STRICT, path, *library_flags(prefix), f"-Wl,-rpath,{prefix}/lib",
        "-o", "program")
    return "./program"


def exported(prefix):
    return set(run("nm", "-Dj", "--defined-only", prefix / "lib" / "libtailor.so").split())


# First, since installing removes the source.
def test_run_keeps_relative_paths_and_a_clean_output(tailor, source):
    words = "score", write("bank.csv", B3), many_answers(8), "--format", "csv"
    assert run(os.path.relpath(source / "run"), *words) == tailor(*words).stdout
    assert "RMSE" in run("./run", "demo", cwd=source)


def test_the_installed_command_stands_alone(tailor, prefix):
    assert "RMSE" in run(prefix / "bin" / "tailor", "demo")
    for name in ("man/man1/tailor.1", "bash-completion/completions/tailor",
                 "zsh/site-functions/_tailor", "tailor/demo.csv"):
        assert (prefix / "share" / name).stat().st_size > 0


def test_only_the_public_calls_are_exported(prefix):
    headers = "".join(path.read_text() for path in (prefix / "include" / "tailor").glob("*.h"))
    code = re.sub(r"(?ms)/\*.*?\*/|^#.*?$|^static inline.*?^}", "", headers)
    assert exported(prefix) == set(re.findall(r"\b(tailor_\w+)\(", code))


@pytest.mark.parametrize("language", COMPILERS)
def test_each_header_compiles_by_itself(prefix, language):
    headers = (prefix / "include" / "tailor").glob("*.h")
    run(*COMPILERS[language], *STRICT, "-fsyntax-only", f"-I{prefix}/include", *headers)


def test_every_call_links_from_cpp(tailor, prefix):
    calls = "".join(f"reinterpret_cast<void *>({name})," for name in exported(prefix))
    write("all.cpp", f"#include <tailor/tailor.h>\n#include <cstdio>\nvoid *calls[] = {{{calls}}};"
                     'int main() { std::puts("tailor " TAILOR_VERSION); }')
    assert run(compiled(prefix, COMPILERS["c++"], "all.cpp")) == tailor("--version").stdout


def test_the_example_links_to_the_shared_and_the_static_library(tailor, prefix):
    example = prefix / "share/doc/tailor/example.c"
    output = run(compiled(prefix, COMPILERS["c"], example))
    flags = [prefix / "lib/libtailor.a" if flag == "-ltailor" else flag
             for flag in library_flags(prefix, "--static")]
    run("cc", example, *flags, "-o", "static")
    assert "precise enough" in output and run("./static") == output


@pytest.mark.parametrize("language", COMPILERS)
def test_a_program_reads_files_and_gets_the_commands_scores(tailor, prefix, language):
    tailor("bank", "generate", "--items", 12, "--model", "grm,3pl", "--dimensions", 2,
           "--correlation", 0.6, "--out", "bank.csv")
    tailor("pilot", "bank.csv", "--examinees", 50, "--out", "answers.csv")
    write("design.ini", "estimator = map\nscale = 1.7\nbalance = absent=1\n")
    program = compiled(prefix, COMPILERS[language], prefix / "share/doc/tailor/example_files.c")
    ours = csv.DictReader(run(program, "bank.csv", "answers.csv", "design.ini").splitlines())
    commands = tailor.csv("score", "bank.csv", "answers.csv", "--design", "design.ini")
    for row, expected in zip(ours, commands, strict=True):
        assert row["id"] == expected["id"]
        for key in "theta", "se":
            assert float(row[key]) == pytest.approx(float(expected[key + "1"]), abs=1e-7)


@pytest.mark.parametrize("language", COMPILERS)
def test_a_program_calibrates_tunes_and_simulates_as_the_commands_do(tailor, prefix, language):
    tailor("bank", "generate", "--items", 80, "--model", "2pl", "--out", "true.csv")
    tailor("pilot", "true.csv", "--examinees", 600, "--out", "answers.csv")
    program = compiled(prefix, COMPILERS[language], prefix / "share/doc/tailor/example_pipeline.c")
    ours = dict(line.split(" ", 1) for line in run(program, "answers.csv").splitlines())
    fit = tailor.json("calibrate", "answers.csv", "--model", "2pl", "--out", "bank.csv")
    tuned = tailor.json("tune", "bank.csv", "--estimator", "eap", "--max-items", 12,
                        "--exposure", "sympson-hetter", "--max-exposure", 0.3,
                        "--target-rmse", 0.5, "--examinees", 2000, "--save", "design.ini")
    simulated = tailor.json("simulate", "bank.csv", "--design", "design.ini")
    assert float(ours["log_likelihood"]) == pytest.approx(fit["log_likelihood"], abs=1e-3)
    assert ours["rule"] == tuned["rule"]
    for key in "mean_length", "rmse", "max_exposure", "overlap":
        assert float(ours[key]) == pytest.approx(simulated[key], abs=2e-6)
    assert 0.28 < float(ours["max_exposure"]) < 0.33


def test_a_processor_without_avx2(tailor):
    if platform.machine() != "x86_64":
        pytest.skip("this is another kind of processor")
    if not shutil.which("qemu-x86_64"):
        pytest.skip("qemu-x86_64 is not installed")
    tailor("bank", "generate", "--items", 8, "--model", "2pl", "--out", "bank.csv")
    write_answers(Path("bank.csv"), 300, Path("answers.csv"))
    for line in ("simulate @demo --examinees 300", "score bank.csv answers.csv",
                 "calibrate answers.csv --model 2pl"):
        words = line.split()
        emulated = run("qemu-x86_64", "-cpu", "Nehalem", *tailor.command(*words))
        assert emulated == tailor(*words, env={"TAILOR_ISA": "portable"}).stdout
