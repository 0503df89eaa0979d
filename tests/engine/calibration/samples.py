"""Simulated answers, and the marginal likelihood by brute force, independent of the program."""
import csv
import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, Sequence, Union

import numpy as np
from scipy.special import expit, logsumexp, ndtr, softmax

Array = Any
MISSING = -1


@dataclass
class Item:
    slopes: Array
    intercepts: Array
    lower: float = 0.0
    upper: float = 1.0
    partial_credit: bool = False
    probit: bool = False
    name: str = ""

    def probabilities(self, theta: Array) -> Array:
        """A row per row of theta, and a column per category."""
        z = (theta @ np.asarray(self.slopes))[:, None] + np.asarray(self.intercepts)
        if self.partial_credit:
            return softmax(np.cumsum(np.pad(z, ((0, 0), (1, 0))), axis=1), axis=1)
        reached = self.lower + (self.upper - self.lower) * (ndtr(z) if self.probit else expit(z))
        return -np.diff(reached, prepend=1, append=0, axis=1)


def make_items(rng: Any, count: int, model: str, dimensions: int = 1, probit: bool = False,
               slope: float = 1.3, categories: int = 4) -> list[Item]:
    """Item j is named Ij, and measures factor j modulo the dimensions."""
    items = []
    for j in range(count):
        a = slope * (1 if model in ("rasch", "1pl") else rng.lognormal(0, 0.2))
        steps = np.linspace(-1, 1, categories - 1) if model in ("grm", "gpcm") else np.zeros(1)
        items.append(Item(a * np.eye(dimensions)[j % dimensions], -a * (steps + rng.normal(0, 0.7)),
                          0.2 * (model in ("3pl", "4pl")), 1 - 0.06 * (model == "4pl"),
                          model == "gpcm", probit, f"I{j}"))
    return items


def abilities(rng: Any, people: int, dimensions: int = 1, correlation: float = 0.0) -> Array:
    covariance = correlation + (1 - correlation) * np.eye(dimensions)
    return rng.standard_normal((people, dimensions)) @ np.linalg.cholesky(covariance).T


def answer(rng: Any, items: Sequence[Item], theta: Array, missing: float = 0.0) -> Array:
    answers = np.column_stack([
        (item.probabilities(theta).cumsum(axis=1)[:, :-1] < rng.random((len(theta), 1))).sum(axis=1)
        for item in items])
    return np.where(rng.random(answers.shape) < missing, MISSING, answers)


def write_answers(path: Union[str, Path], answers: Array) -> Union[str, Path]:
    """Categories must be below 10."""
    cells = np.full((len(answers), 2 * answers.shape[1]), ord(","), np.uint8)
    cells[:, ::2] = np.where(answers == MISSING, 0, answers + ord("0"))
    cells[:, -1] = ord("\n")
    header = ",".join(f"I{j}" for j in range(answers.shape[1]))
    Path(path).write_bytes(f"{header}\n".encode() + cells.tobytes().replace(b"\0", b""))
    return path


def write_adaptive(path: Union[str, Path], rng: Any, people: int, items: int,
                   length: int) -> tuple[Array, Array]:
    """Adaptive 2PL tests in the long layout. Returns the slopes and difficulties, by item number.

    Question n comes from the items whose number is n modulo the length, near a running estimate."""
    a, b = rng.lognormal(0.2, 0.25, items), np.sort(rng.normal(0, 1, items))
    with open(path, "wb") as file:
        file.write(b"id,item,resp\n")
        for first in range(0, people, 50_000):
            ids = np.arange(first, min(first + 50_000, people))
            theta, estimate = rng.standard_normal(len(ids)), np.zeros(len(ids))
            lines = np.tile(np.frombuffer(b"0000000,I00000,0\n", np.uint8), (len(ids), length, 1))
            for n in range(length):
                pool = np.arange(n, items, length)
                aim = np.searchsorted(b[pool], estimate + rng.normal(0, 0.7, len(ids)))
                item = pool[np.minimum(aim, len(pool) - 1)]
                right = rng.random(len(ids)) < expit(a[item] * (theta - b[item]))
                estimate += (right - expit(estimate - b[item])) / (1 + 0.25 * (n + 1))
                lines[:, n, 9:14] += (item[:, None] // 10 ** np.arange(4, -1, -1) % 10).astype("u1")
                lines[:, n, 15] += right
            lines[:, :, :7] += (ids[:, None, None] // 10 ** np.arange(6, -1, -1) % 10).astype("u1")
            file.write(lines.tobytes())
    return a, b


def read_rows(path: Union[str, Path]) -> list[dict[str, str]]:
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def numbered(row: dict[str, Any], stem: str) -> Array:
    """The values of stem, or of stem1, stem2 and so on."""
    keys = [stem] if stem in row else [f"{stem}{n}" for n in range(1, 25)]
    return np.array([float(row[key]) for key in keys if row.get(key) not in (None, "")])


def fitted_items(fit: dict[str, Any]) -> list[Item]:
    several = fit["dimensions"] > 1
    return [Item(numbered(row, "a"), numbered(row, "d" if several else "intercept"),
                 row.get("c", 0), row.get("u" if several else "d", 1), fit["model"] == "gpcm",
                 fit["link"] == "probit", row["id"]) for row in fit["items"]]


def correlations(fit: dict[str, Any]) -> Array:
    return np.array([numbered(row, "correlation") for row in fit["factors"]])


def log_likelihood(items: Sequence[Item], answers: Array, covariance: Optional[Array] = None,
                   points: int = 121, weights: Optional[Array] = None) -> float:
    """On an even grid that everyone shares."""
    dimensions = len(items[0].slopes)
    z = np.array(list(itertools.product(np.linspace(-6, 6, points), repeat=dimensions)))
    z = z[(z * z).sum(axis=1) <= 36.1]
    log_prior = -(z * z).sum(axis=1) / 2
    theta = z if covariance is None else z @ np.linalg.cholesky(covariance).T
    table = np.vstack([np.log(np.maximum(item.probabilities(theta), 1e-300)).T for item in items])
    patterns, counts = (np.unique(answers, axis=0, return_counts=True) if weights is None
                        else (answers, weights))
    chosen = np.hstack([patterns[:, [j]] == np.arange(len(item.intercepts) + 1)
                        for j, item in enumerate(items)])
    return float(counts @ logsumexp(chosen @ table + log_prior - logsumexp(log_prior), axis=1))


def congruences(found: Array, true: Array) -> Array:
    """Tucker's coefficient of each true factor with the found factor nearest to it."""
    cosines = (found / np.linalg.norm(found, axis=0)).T @ (true / np.linalg.norm(true, axis=0))
    return np.abs(cosines).max(axis=0)
