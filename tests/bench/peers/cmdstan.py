"""Fits the Bayesian 3PL with CmdStan: cmdstan.py CMDSTAN RESPONSES OUT CHAINS DRAWS.

RESPONSES is a complete table of 0 and 1 under a header. The folder OUT gets draws.csv, laid out as
`tailor calibrate --draws` lays it out, and seconds.json, with the CPU time of the sampling.
"""
import csv
import json
import os
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path


def build(cmdstan: Path, out: Path) -> Path:
    program = out / "three_pl"
    if not program.exists():
        shutil.copy(Path(__file__).with_name("three_pl.stan"), out)
        # conda-forge's CmdStan must be built with the compiler that is installed beside it.
        compilers = [f"CXX={path}" for path in cmdstan.parent.glob("*-conda-linux-gnu-g++")]
        subprocess.run(["make", "-C", str(cmdstan), "STANCFLAGS=--O1", *compilers, str(program)],
                       check=True, stdout=subprocess.DEVNULL)
    return program


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sample(program: Path, chain: int, draws: int) -> tuple[list[dict[str, str]], float, float]:
    """The draws, and the CPU seconds of the warm-up and of the rest."""
    output = program.with_name("chain.csv")
    before = cpu_seconds()
    subprocess.run([str(program), "sample", f"num_samples={draws}", f"id={chain}", "data",
                    f"file={program.with_name('data.json')}", "random", "seed=1", "output",
                    f"file={output}"], check=True, stdout=subprocess.DEVNULL)
    seconds = cpu_seconds() - before
    text = output.read_text()
    os.remove(output)
    warm_up, kept = map(float, re.findall(r"([\d.]+) seconds \((?:Warm-up|Sampling)\)", text))
    rows = list(csv.DictReader(line for line in text.splitlines() if not line.startswith("#")))
    return rows, seconds * warm_up / (warm_up + kept), seconds * kept / (warm_up + kept)


def main(cmdstan: str, responses: str, folder: str, chains: str, draws: str) -> None:
    out = Path(folder).resolve()
    out.mkdir(parents=True, exist_ok=True)
    ids, *people = csv.reader(Path(responses).read_text().splitlines())
    answers = [[int(cell) for cell in column] for column in zip(*people)]
    (out / "data.json").write_text(
        json.dumps({"people": len(people), "items": len(ids), "answers": answers}))
    program = build(Path(cmdstan), out)
    columns = {f"{item}_{name}": f"{name}.{j}" for j, item in enumerate(ids, 1) for name in "abc"}
    seconds = {"warm_up": 0.0, "sampling": 0.0}
    with open(out / "draws.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["chain", *columns])
        for chain in range(1, int(chains) + 1):
            rows, warm_up, sampling = sample(program, chain, int(draws))
            seconds["warm_up"] += warm_up
            seconds["sampling"] += sampling
            writer.writerows([chain, *(row[name] for name in columns.values())] for row in rows)
    (out / "seconds.json").write_text(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
