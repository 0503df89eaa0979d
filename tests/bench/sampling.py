"""Gibbs sampling against Stan, joint estimation against TAM, and the related commands' timings.

Stan takes minutes. Its results stay in build/peers, and with REUSE_PEERS=1 they are used again.
"""
import json
import os
import sys
from pathlib import Path

import numpy as np
from engine.calibration import chains, pilots
from support.program import PROGRAM

from .harness import PEERS, Bench

ONE = ("--threads", "1")
GIBBS = ("--model", "3pl", "--method", "gibbs")


def least_ess(path: Path) -> float:
    return min(float(chains.bulk_ess(draws)) for draws in chains.read_draws(path).values())


def run_stan(bench: Bench, responses: Path) -> Path:
    """The folder of its results, which holds none if Stan is absent."""
    folder = PROGRAM.parent / "peers" / ("stan-c4-quick" if bench.quick else "stan-c4")
    if os.environ.get("REUSE_PEERS") and (folder / "seconds.json").exists():
        bench.note("Stan's draws and CPU times are reused from an earlier run (REUSE_PEERS).")
        return folder
    cmdstan = bench.peer("CMDSTAN")
    if not cmdstan:
        return bench.folder
    size = (1, 300) if bench.quick else (4, 1000)
    bench.time(sys.executable, PEERS / "cmdstan.py", cmdstan, responses, folder, *size)
    return folder


def against_stan(bench: Bench) -> None:
    responses = bench.shared("workloads/c4-3pl-2000x20.csv")
    stan = run_stan(bench, responses)
    draws = bench.folder / "draws.csv"
    ours = bench.tailor("calibrate", responses, *GIBBS, *ONE, "--draws", draws)
    rate = None
    if (stan / "seconds.json").exists():
        seconds = json.loads((stan / "seconds.json").read_text())["sampling"]
        rate = least_ess(stan / "draws.csv") / seconds
    bench.figure("C4, Bayesian 3PL: smallest bulk ESS, whole process", least_ess(draws) / ours.cpu,
                 "ESS/s", "Stan without its warm-up", rate, at_least=10)
    bench.figure("C4, to convergence", ours.cpu, "s")
    if rate is not None:
        theirs = chains.read_draws(stan / "draws.csv")
        pairs = np.array([[chains.mean_and_error(own), chains.mean_and_error(theirs[name])]
                          for name, own in chains.read_draws(draws).items()])
        gaps = abs(pairs[:, 0, 0] - pairs[:, 1, 0]) / np.hypot(pairs[:, 0, 1], pairs[:, 1, 1])
        bench.figure("C4, largest gap from Stan's 60 posterior means", float(gaps.max()),
                     "Monte Carlo SEs", at_most=4)


def against_tam(bench: Bench) -> None:
    responses = bench.shared("workloads/c5-rasch-20000x60.csv")
    command = ("calibrate", responses, "--model", "rasch", "--method", "jml", *ONE, "--format",
               "json", "--bias-correction", "no")
    rscript = bench.peer("RSCRIPT_TAM")
    tam = bench.time(rscript, PEERS / "tam_jml.R", responses, "tam.csv") if rscript else None
    ours = bench.tailor(*command, repeats=10)
    bench.figure("C5, Rasch joint ML, whole process", ours.cpu, "s", "TAM, the fit alone",
                 float(tam.output.split()[-1]) if tam else None, at_least=10)
    if tam:
        theirs = np.loadtxt(bench.folder / "tam.csv", delimiter=",", skiprows=1)[:, 0]
        gaps = pilots.column(json.loads(ours.output)["items"], "b") - theirs
        bench.figure("C5, largest gap from TAM's difficulties", float(abs(gaps).max()), "logits",
                     at_most=0.001)


def write_pilot(folder: Path, people: int, items: int) -> None:
    """Each person answers 30 of the items, which guess."""
    random = np.random.default_rng(people)
    theta = random.normal(size=people)
    a, b = random.lognormal(0, 0.25, items), random.normal(size=items)
    given = (random.integers(items, size=(people, 1)) + 7 * np.arange(30)) % items
    right = random.random(given.shape) < pilots.curve(theta, a[given], b[given], 0.15)
    person = np.repeat(np.arange(people), 30)
    np.savetxt(folder / "answers.csv", np.column_stack([person, person % 2, given.ravel() + 1,
                                                        right.ravel()]),
               fmt="%d,%d,q%d,%d", header="id,site,item,resp", comments="")
    pilots.write_table(folder / "theta.csv", {"id": range(people), "theta": theta})
    pilots.write_bank(folder / "old.csv", a=a, b=b, c=[0.15] * items)
    pilots.write_bank(folder / "new.csv", a=a * 1.2, b=b + random.normal(0.3, 0.1, items))


def commands(people: int) -> dict[str, list[object]]:
    calibrate = ["calibrate", "answers.csv", "--ignore", "site", "--force", *ONE]
    em = [*calibrate, "--model", "2pl"]
    return {
        "em 2pl, for comparison": [*em],
        "the same with --fit": [*em, "--fit"],
        "the same with --drift": [*em, "--drift", "old.csv"],
        "the same with --dif": ["calibrate", "answers.csv", "--model", "2pl", "--group", "site",
                                "--dif", "1", "--force", *ONE],
        "conditional 3pl": [*calibrate, "--model", "3pl", "--method", "conditional",
                            "--abilities", "theta.csv"],
        "jml rasch": [*calibrate, "--model", "rasch", "--method", "jml"],
        "jml 2pl": [*em, "--method", "jml", "--prior-a", "lognormal:0,0.2"],
        "gibbs 3pl, one chain of 300 sweeps": [*calibrate, *GIBBS, "--chains", 1, "--sweeps", 300],
        "bank link": ["bank", "link", "new.csv", "old.csv"],
        "study sampling, a sitting per person": ["study", "sampling", "--sittings", people],
        "study invariance, a test per 10 people": ["study", "invariance", "--tests", people // 30],
        "study recovery, one fit": ["study", "recovery", "--sizes", people, "--lengths", 30,
                                    "--replications", 1],
    }


def growth(bench: Bench) -> None:
    sizes = [(1000, 30), (10000, 300), (100000, 3000)][:2 if bench.quick else 3]
    cells: dict[str, list[str]] = {}
    for people, items in sizes:
        write_pilot(bench.folder, people, items)
        for name, command in commands(people).items():
            timing = bench.tailor(*command, repeats=1)
            cells.setdefault(name, []).append(f"{timing.cpu:.3f} s, {timing.megabytes:.0f} MB")
    header = ("30 answers per person", *(f"{n:,} people, {j:,} items" for n, j in sizes))
    for name, row in cells.items():
        bench.row(header, name, *row)


def run(bench: Bench) -> None:
    growth(bench)
    against_tam(bench)
    against_stan(bench)
