"""Synthetic answers for the benchmarks, drawn independently of Tailor."""
import csv
from pathlib import Path

import numpy as np


def category_thresholds(item: dict[str, str], theta: np.ndarray) -> np.ndarray:
    """P(X >= k) for k from 1, by person, from a row of a bank file."""
    def numbered(stem: str) -> np.ndarray:
        return np.array([float(item[f"{stem}{n}"]) for n in range(1, 25) if item.get(f"{stem}{n}")])

    if item.get("a1"):
        intercepts = numbered("d")
        z = (theta @ numbered("a"))[:, None] + (intercepts if len(intercepts) else float(item["d"]))
    else:
        steps = numbered("b") if item.get("b1") else np.array([float(item["b"])])
        z = float(item["a"]) * (theta - steps)
    if item.get("model") == "GPCM":
        weights = np.exp(np.cumsum(z, axis=1))
        return np.cumsum(weights[:, ::-1], axis=1)[:, ::-1] / (1 + weights.sum(1, keepdims=True))
    lower = float(item.get("c") or 0)
    upper = 1 if item.get("a1") else float(item.get("d") or 1)
    return lower + (upper - lower) / (1 + np.exp(-z))


def write_answers(bank: Path, people: int, path: Path, seed: int = 1) -> Path:
    """Everybody answers every item. Their abilities go beside the file, in *.theta."""
    with open(bank) as file:
        items = list(csv.DictReader(line for line in file if not line.startswith("#")))
    random = np.random.default_rng(seed)
    theta = random.normal(size=(people, max(1, sum(f"a{n}" in items[0] for n in range(13)))))
    cells = np.full((people, 2 * len(items)), ord(","), np.uint8)
    for column, item in enumerate(items):
        passed = random.random((people, 1)) < category_thresholds(item, theta)
        cells[:, 2 * column + 1] = ord("0") + passed.sum(axis=1)
    header = ",".join(["id", *(item["id"] for item in items)])
    rows = (b"p%d%s\n" % (n, row.tobytes()) for n, row in enumerate(cells))
    path.write_bytes(header.encode() + b"\n" + b"".join(rows))
    abilities = (f"p{n},{first:.4f}\n" for n, first in enumerate(theta[:, 0]))
    path.with_suffix(".theta").write_text("id,theta\n" + "".join(abilities))
    return path
