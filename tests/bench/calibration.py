"""Marginal ML and factor analysis: beside the peers, on sparse records, and for every model.

The peers need about twenty minutes for the factor analyses. Their results are kept in build/peers,
and with REUSE_PEERS=1 in the environment those slow runs are read back instead of repeated.
"""
import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

import numpy as np

from engine.calibration.samples import abilities, answer, make_items, write_adaptive, write_answers
from support.program import PROGRAM

from .harness import ONE_THREAD, PEERS, Bench, Timing

KEPT = PROGRAM.parent / "peers"
PEER_LIMIT = 600  # CPU seconds, after which a peer is stopped and its time is a lower bound
PEER_PROGRAMS = {"openmx": ("OpenMx", "RSCRIPT_OPENMX"), "tam": ("TAM", "RSCRIPT_TAM"),
                 "mirt": ("mirt EM", "RSCRIPT_MIRT"), "mhrm": ("mirt MH-RM", "RSCRIPT_MIRT")}


@dataclass
class Workload:
    key: str
    name: str
    data: str
    model: str
    dimensions: int
    targets: dict[str, int]  # by peer: how many times faster
    shortfall: float  # allowed in the log-likelihood
    best: Optional[float] = None  # of accurate fits; a peer's coarse grid can overstate its own


WORKLOADS = [
    Workload("c1", "C1, 2PL, 20,000 × 60", "workloads/c1-2pl-20000x60.csv", "2pl", 1,
             {"openmx": 10, "tam": 10, "mirt": 10}, 0.1, -678279.05),
    Workload("c2", "C2, 3PL, 5,000 × 40", "workloads/c2-3pl-5000x40.csv", "3pl", 1,
             {"openmx": 4, "mirt": 4}, 0.1, -118382.44),
    Workload("c3-2", "C3, 2 factors, 5,000 × 30", "workloads/c3-grm2f-5000x30.csv", "grm", 2,
             {"openmx": 10, "mirt": 30}, 0.5),
    Workload("c3-3", "C3, 3 factors, 5,000 × 30", "workloads/c3-grm3f-5000x30.csv", "grm", 3,
             {"openmx": 10, "mirt": 30}, 0.5),
    Workload("five", "5 factors, 500 × 25", "samples/resp_wide_bfi500.csv", "grm", 5,
             {"mhrm": 5}, 0.5),
]


def calibrate(bench: Bench, data: object, *options: object,
              repeats: int = 3) -> tuple[Timing, dict[str, Any]]:
    timing = bench.tailor("calibrate", data, *options, "--threads", 1, "--format", "json",
                          repeats=repeats)
    return timing, json.loads(timing.output)


def run_peer(bench: Bench, peer: str, workload: Workload) -> Optional[tuple[dict[str, float], str]]:
    """The peer's figures, and a remark if they come from an earlier run."""
    kept, remark = KEPT / f"{peer}-{workload.key}.txt", ""
    slow = workload.dimensions > 1
    if slow and os.environ.get("REUSE_PEERS") and kept.exists() and kept.read_text():
        remark = " (from an earlier run)"
    else:
        rscript = None if slow and bench.quick else bench.peer(PEER_PROGRAMS[peer][1])
        if not rscript:
            return None
        KEPT.mkdir(exist_ok=True)
        done = subprocess.run(
            ["prlimit", "--core=0", f"--cpu={PEER_LIMIT}:", rscript, PEERS / "calibration.R", peer,
             workload.model, str(workload.dimensions), bench.shared(workload.data)],
            env={**os.environ, **ONE_THREAD}, capture_output=True, text=True)
        stopped = done.returncode == -signal.SIGXCPU
        if done.returncode != 0 and not stopped:
            raise RuntimeError(f"{peer} failed:\n{done.stderr}")
        kept.write_text(f"seconds,{PEER_LIMIT}\n" if stopped else done.stdout)
    rows = (line.split(",") for line in kept.read_text().splitlines())
    return {name: float(value) for name, value in rows}, remark


def beside_peers(bench: Bench, workload: Workload) -> None:
    runs = {peer: run_peer(bench, peer, workload) for peer in workload.targets}
    timing, fit = calibrate(bench, bench.shared(workload.data), "--model", workload.model,
                            "--dimensions", workload.dimensions, "--prior", "none", repeats=5)
    finished = {peer: result for peer, result in runs.items() if result}
    if not finished:
        bench.figure(workload.name, timing.cpu, "s")
    for peer, (figures, remark) in finished.items():
        state = {1: "", 0: ", unconverged", -1: ", stopped unfinished"}
        name = PEER_PROGRAMS[peer][0] + state[int(figures.get("converged", -1))] + remark
        bench.figure(workload.name, timing.cpu, "s", name, figures["seconds"],
                     at_least=workload.targets[peer])
    best = workload.best or max((figures["log_likelihood"] for figures, _ in finished.values()
                                 if "log_likelihood" in figures), default=None)
    if best is not None:
        bench.figure(f"Log-likelihood {fit['log_likelihood']:.2f} ± "
                     f"{fit['log_likelihood_error']:.2f}, less the best other, {best:.2f}",
                     fit["log_likelihood"] - best, "", at_least=-workload.shortfall)


def sparse_records(bench: Bench) -> None:
    """Adaptive tests of 30 answers over 2,000 items, in the long layout."""
    path, per_answer = bench.folder / "adaptive.csv", []
    for people in (10_000, 100_000) if bench.quick else (100_000, 300_000, 1_000_000):
        write_adaptive(path, np.random.default_rng(1), people, 2000, 30)
        timing, _ = calibrate(bench, path, "--model", "2pl")
        per_answer.append(timing.cpu / (30 * people))
        bench.figure(f"{people:,} adaptive records of 30 answers, 2,000 items", timing.cpu, "s")
    bench.figure("Memory for the most records", timing.megabytes, "MB", at_most=1000)
    bench.figure("Time per answer, most records over fewest", per_answer[-1] / per_answer[0], "",
                 at_most=1.5)
    path.unlink()


def every_model(bench: Bench) -> None:
    sizes = (500, 5000) if bench.quick else (500, 5000, 50_000)
    header = ("`calibrate`, 40 items: CPU ms", *(f"{size:,} people" for size in sizes))
    cases = [(model, 1, "") for model in ("rasch", "1pl", "2pl", "3pl", "4pl", "grm", "gpcm")]
    cases += [("2pl", 1, "--link probit"), ("grm", 1, "--link probit"),
              ("2pl", 1, "--out bank.csv --report report.html")]
    cases += [(model, 2, "") for model in ("2pl", "3pl", "grm", "gpcm")]
    cases += [("grm", 2, "--link probit"), ("grm", 3, ""), ("grm", 5, ""), ("grm", 8, ""),
              ("grm", 8, "--pattern scales.csv")]
    for model, dimensions, extra in cases:
        rng, times = np.random.default_rng(2), []
        items = make_items(rng, 40, model, dimensions, slope=1.5)
        Path(bench.folder, "scales.csv").write_text(
            "id,factor\n" + "".join(f"I{j},{j % dimensions}\n" for j in range(40)))
        options = f"--model {model} {extra}".split()
        options += ["--dimensions", str(dimensions)] * (dimensions > 1)
        for size in sizes:
            data = write_answers(bench.folder / "answers.csv",
                                 answer(rng, items, abilities(rng, size, dimensions, 0.3), 0.02))
            timing, _ = calibrate(bench, data, *options, repeats=3 if dimensions == 1 else 1)
            times.append(1000 * timing.cpu)
        bench.row(header, f"`{' '.join(options)}`", *times)


def run(bench: Bench) -> None:
    every_model(bench)
    sparse_records(bench)
    bench.note("Tailor's times are for the whole process, with standard errors; "
               "the peers' are for the fit alone, without.")
    for workload in WORKLOADS:
        beside_peers(bench, workload)
