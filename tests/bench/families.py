"""Mixed formats, partial credit, rating scales, nominal items and weights, beside the peers."""
import csv
import os
import subprocess
from pathlib import Path

import numpy as np

from engine.calibration.samples import Item, abilities, answer, make_items, write_answers

from .calibration import PEER_PROGRAMS, calibrate
from .harness import ONE_THREAD, PEERS, Bench

PEOPLE, ITEMS = 5000, 40


def beside_peers(bench: Bench, name: str, data: Path, model: str, peers: str,
                 method: str = "em") -> None:
    options = ["--model", model, "--method", method, "--prior", "none"]
    if data.read_text().partition("\n")[0].endswith("weight"):
        options += ["--weights", "weight"]
    timing, fit = calibrate(bench, data, *options, repeats=5)
    likelihoods = []
    for peer in peers.split():
        label, variable = PEER_PROGRAMS[peer]
        rscript = bench.peer(variable)
        if not rscript:
            continue
        output = subprocess.run([rscript, PEERS / "families.R", peer, model, method, data],
                                env={**os.environ, **ONE_THREAD}, capture_output=True, text=True,
                                check=True).stdout
        figures = {key: float(value) for key, value in csv.reader(output.splitlines())}
        bench.figure(name, timing.cpu, "s", label, figures["seconds"], at_least=20)
        likelihoods.append(f"{label} {figures['log_likelihood']:.2f}")
    if not likelihoods:
        bench.figure(name, timing.cpu, "s")
    bench.note(f"Log-likelihoods: Tailor {fit['log_likelihood']:.2f}, " + ", ".join(likelihoods))


def synthetic(bench: Bench) -> None:
    rng, path = np.random.default_rng(3), bench.folder / "answers.csv"
    theta, size = abilities(rng, PEOPLE), f"{PEOPLE:,} × {ITEMS}"
    tasks = make_items(rng, ITEMS // 4, "gpcm")
    write_answers(path, answer(rng, make_items(rng, ITEMS - len(tasks), "3pl") + tasks, theta))
    beside_peers(bench, f"3PL and GPCM, {size}", path, "3pl,gpcm", "openmx mirt")

    write_answers(path, answer(rng, make_items(rng, ITEMS - len(tasks), "2pl") + tasks, theta))
    weights = ["weight", *np.exp(rng.normal(0.3 * theta[:, 0], 0.4)).round(3)]
    path.write_text("".join(f"{line},{weight}\n"
                            for line, weight in zip(path.read_text().splitlines(), weights)))
    beside_peers(bench, f"Weighted 2PL and GPCM, {size}", path, "2pl,gpcm", "openmx tam mirt")

    ratings = [Item(np.ones(1), np.array([1.2, 0.2, -0.3, -1.1]) + rng.normal(0, 0.6),
                    partial_credit=True) for _ in range(ITEMS)]
    write_answers(path, answer(rng, ratings, theta, 0.02))
    beside_peers(bench, f"Partial credit, {size}", path, "pcm", "openmx tam mirt")
    beside_peers(bench, f"Rating scale, {size}", path, "rsm", "tam mirt")
    for name, model in ("Partial credit", "pcm"), ("Rating scale", "rsm"):
        beside_peers(bench, f"{name} by joint ML, {size}", path, model, "tam", "jml")

    is_key = np.arange(4) == rng.integers(0, 4, (ITEMS, 1))
    logits = (theta[:, :, None] * rng.normal(1.3 * is_key, 0.3) + rng.normal(1.2 * is_key, 0.4))
    write_answers(path, (logits + rng.gumbel(size=logits.shape)).argmax(axis=2))
    beside_peers(bench, f"Nominal, {size}", path, "nominal", "openmx mirt")


def columns(source: Path, target: Path, prefix: str, codes: dict[str, str]) -> Path:
    """The columns whose headings start so, recoded; any other code is no answer."""
    with open(source, encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    kept = [at for at, heading in enumerate(header) if heading.startswith(prefix)]
    lines = [[header[at] for at in kept]]
    lines += [[codes.get(row[at], "") for at in kept] for row in rows]
    target.write_text("".join(",".join(line) + "\n" for line in lines))
    return target


def real(bench: Bench) -> None:
    path = bench.folder / "real.csv"
    columns(bench.shared("samples/resp_timss_mixed.csv"), path, "M0", {c: c for c in "012"})
    beside_peers(bench, "TIMSS, 3PL and GPCM, 1,769 × 11", path, "3pl,gpcm", "openmx mirt")
    beside_peers(bench, "TIMSS, partial credit, 1,769 × 11", path, "pcm", "tam mirt")
    columns(bench.shared("samples/resp_wide_raw_SAT12.csv"), path, "Item",
            dict(zip("12345", "01234")))
    beside_peers(bench, "SAT12, nominal, 600 × 32", path, "nominal", "openmx mirt")


def run(bench: Bench) -> None:
    bench.note("Tailor's times are for the whole process, with standard errors; "
               "the peers' are for the fit alone, without.")
    synthetic(bench)
    real(bench)
