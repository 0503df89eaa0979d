"""Convergence diagnostics by Fourier transform, independent of the program's own."""
import csv

import numpy as np
from scipy import stats


def read_draws(path):
    """Each parameter's draws, as chains by draws."""
    with open(path, newline="") as file:
        names = next(csv.reader(file))
    values = np.loadtxt(path, delimiter=",", skiprows=1)
    chains = len(set(values[:, 0]))
    return {name: values[:, i].reshape(chains, -1) for i, name in enumerate(names) if i > 0}


def split(draws):
    return draws.reshape(2 * len(draws), -1)


def normal_scores(draws):
    ranks = stats.rankdata(draws).reshape(draws.shape)
    return stats.norm.ppf((ranks - 0.375) / (draws.size + 0.25))


def variances(halves):
    within = halves.var(axis=1, ddof=1).mean()
    return within, halves.var(axis=1).mean() + halves.mean(axis=1).var(ddof=1)


def r_hat(draws):
    forms = (draws, abs(draws - np.median(draws)))
    pairs = [variances(split(normal_scores(form))) for form in forms]
    return max(np.sqrt(pooled / within) for within, pooled in pairs)


def mean_ess(draws):
    halves = split(draws)
    length = halves.shape[1]
    within, pooled = variances(halves)
    power = abs(np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)) ** 2
    covariance = np.fft.irfft(power)[:, :length].mean(axis=0) / length
    correlation = 1 - (within - covariance) / pooled
    correlation[0] = 1
    pairs = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs).clip(0).sum() - 1
    return draws.size / max(time, 1 / np.log10(draws.size))


def bulk_ess(draws):
    return mean_ess(normal_scores(draws))


def tail_ess(draws):
    return min(mean_ess(1.0 * (draws <= edge)) for edge in np.quantile(draws, [0.05, 0.95]))


def mean_and_error(draws):
    """The mean, and its Monte Carlo error."""
    return draws.mean(), draws.std() / np.sqrt(mean_ess(draws))
