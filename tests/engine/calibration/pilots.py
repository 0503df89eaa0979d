"""Simulated answers, and the files that hold them. A missing answer is NaN."""
import numpy as np

GRID = np.linspace(-6, 6, 241)


def curve(theta, a, b, c=0.0, d=1.0):
    """People by items."""
    return c + (d - c) / (1 + np.exp(-a * (np.asarray(theta)[:, None] - b)))


def answer(random, probabilities, missing=0.0):
    answers = 1.0 * (random.random(probabilities.shape) < probabilities)
    answers[random.random(answers.shape) < missing] = np.nan
    return answers


def pilot(seed, people, items, c=0.0, d=1.0, missing=0.0, mean=0.0, sd=1.0):
    """The abilities, slopes, difficulties and answers."""
    random = np.random.default_rng(seed)
    theta = random.normal(mean, sd, people)
    a, b = random.uniform(0.8, 1.8, items), random.uniform(-1.5, 1.5, items)
    return theta, a, b, answer(random, curve(theta, a, b, c, d), missing)


def adaptive(complete, a, b, length, seed=0):
    """What is left of the answers after adaptive tests on these parameters."""
    random = np.random.default_rng(seed)
    grid = GRID[::6]
    people = np.arange(len(complete))
    given = np.zeros(complete.shape, bool)
    weights = np.tile(np.exp(-grid ** 2 / 2), (len(complete), 1))
    right = curve(grid, a, b).T
    for _ in range(length):
        p = curve(weights @ grid / weights.sum(axis=1), a, b)
        item = np.argmax(p * (1 - p) * random.uniform(0.9, 1, p.shape) * ~given, axis=1)
        given[people, item] = True
        weights *= np.where(complete[people, item][:, None] == 1, right[item], 1 - right[item])
    return np.where(given, complete, np.nan)


def log_likelihoods(answers, probabilities):
    """People by nodes, from probabilities that are nodes by items."""
    return (answers == 1) @ np.log(probabilities).T + (answers == 0) @ np.log1p(-probabilities).T


def write_table(name, columns):
    rows = [columns, *zip(*columns.values())]
    with open(name, "w") as file:
        file.writelines(",".join("" if cell != cell else str(cell) for cell in row) + "\n"
                        for row in rows)
    return name


def ids(count):
    return [f"q{j + 1}" for j in range(count)]


def write_answers(answers, name="answers.csv", **columns):
    cells = np.where(np.isnan(answers), "", np.nan_to_num(answers).astype(int).astype(str))
    return write_table(name, {**columns, **dict(zip(ids(answers.shape[1]), cells.T))})


def write_bank(name, **parameters):
    return write_table(name, {"id": ids(len(parameters["a"])), **parameters})


def column(rows, key):
    return np.array([row[key] for row in rows], float)


def flags(rows):
    return {row["id"]: row["flag"] for row in rows if row["flag"]}
