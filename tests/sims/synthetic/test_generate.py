"""tailor bank generate"""
import csv
import io
from collections import Counter

import pytest
from scipy import stats

from itembank.scoring import saved


def generate(tailor, *options):
    return list(csv.DictReader(io.StringIO(tailor("bank", "generate", *options).stdout)))


def test_a_seed_fixes_the_bank_and_a_larger_bank_extends_it(tailor):
    bank = generate(tailor, "--items", 20, "--seed", 5)
    assert generate(tailor, "--items", 40, "--seed", 5)[:20] == bank
    assert generate(tailor, "--items", 20, "--seed", 6) != bank


def test_parameters_follow_their_distributions(tailor):
    bank = generate(tailor, "--items", 2000, "--model", "4pl", "--slope", "lognormal:0,0.5",
                    "--difficulty", "normal:1,2", "--guessing", "beta:5,17",
                    "--upper", "uniform:0.8,0.9")
    laws = {"a": stats.lognorm(0.5), "b": stats.norm(1, 2), "c": stats.beta(5, 17),
            "d": stats.uniform(0.8, 0.1)}
    for name, law in laws.items():
        assert stats.kstest([float(item[name]) for item in bank], law.cdf).pvalue > 0.001


def test_thresholds_surround_the_difficulty(tailor):
    (item,) = generate(tailor, "--items", 1, "--model", "gpcm", "--categories", 4, "--slope", 2,
                       "--difficulty", 0.5, "--gap", 1)
    assert list(item.values()) == ["I1", "GPCM", "2", "-0.5", "0.5", "1.5"]


def test_every_model_area_and_trait_meet(tailor):
    options = ["--items", 80, "--model", "2pl,grm", "--areas", "x,y", "--dimensions", 2]
    bank = generate(tailor, *options)
    kinds = Counter((item["model"], item["area"], item["a1"] == "0", item["a2"] == "0")
                    for item in bank)
    assert list(kinds.values()) == [10] * 8
    complex_bank = generate(tailor, *options, "--structure", "complex", "--correlation", 0.5)
    assert all(float(item["a1"]) * float(item["a2"]) > 0 for item in complex_bank)
    assert complex_bank[0]["trait_correlation"] == "0.5"


@pytest.mark.parametrize("model", ["rasch", "2pl", "3pl", "4pl", "grm", "gpcm", "3pl,grm,gpcm"])
def test_the_bank_can_be_used(tailor, model):
    tailor("bank", "generate", "--items", 9, "--model", model, "--out", "bank.csv")
    (person,) = tailor.csv("score", "bank.csv", saved("answers.csv", "I1,I2,I3\n1,0,1\n"))
    assert person["length"] == "3"


@pytest.mark.parametrize("options, cause", [
    (["--model", "5pl"], "'5pl'"),
    (["--slope", "uniform:2,1"], "not a distribution"),
    (["--guessing", "normal:0,1"], "impossible item"),
    (["--model", "2pl", "--guessing", 0.2], "--guessing needs"),
    (["--model", "gpcm", "--link", "probit"], "no probit form"),
])
def test_bad_recipes_leave_no_file(tailor, tmp_path, options, cause):
    assert cause in tailor.error("bank", "generate", "--out", "bank.csv", *options, status=2)
    assert not list(tmp_path.iterdir())
