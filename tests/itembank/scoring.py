"""Scores text through the program, and the same answers by brute force."""
from pathlib import Path

import numpy as np
import pytest

B3 = "id,a,b\nq1,1.2,-1\nq2,0.8,0\nq3,1.5,1\n"
ANSWERS = "id,q1,q2,q3\np1,1,1,0\np2,1,,\n"
RATING = "id,model,a,b1,b2,b3,b4\nq1,GRM,1.5,-1.5,-0.5,0.5,1.5\n"
THETA = np.linspace(-4, 4, 1601)


def saved(name, content):
    if isinstance(content, Path):
        return content
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def score_arguments(bank, answers, *options):
    return "score", saved("bank.csv", bank), saved("answers.csv", answers), *options


def eaps(tailor, bank, answers, *options):
    rows = tailor.csv(*score_arguments(bank, answers, "--estimator", "eap", *options))
    return [float(row["theta"]) for row in rows]


def near(*values):
    return pytest.approx(list(values), abs=1e-3)


def binary(a, b, c=0, d=1):
    right = c + (d - c) / (1 + np.exp(-a * (THETA - b)))
    return [1 - right, right]


def graded(a, *thresholds):
    at_least = [1, *(binary(a, b)[1] for b in thresholds), 0]
    return [this - above for this, above in zip(at_least, at_least[1:])]


def partial(a, *steps):
    weights = np.exp(np.cumsum([0 * THETA, *(a * (THETA - b) for b in steps)], axis=0))
    return weights / weights.sum(axis=0)


def brute_eap(curves):
    posterior = np.exp(-THETA ** 2 / 2) * np.prod(curves, axis=0)
    return posterior @ THETA / posterior.sum()
