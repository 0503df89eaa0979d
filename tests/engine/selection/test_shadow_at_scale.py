"""Thousands of tests on each published blueprint, counted by the separate checker."""
import pytest

from engine.selection.blueprint_checker import delivered, published


@pytest.mark.parametrize("cap", [[], ["--max-exposure", 0.25]], ids=["free", "capped"])
@pytest.mark.parametrize("name", ["science", "reading"])
def test_every_test_meets_the_blueprint(tailor, shared, name, cap):
    arguments, checker = published(shared, name)
    # The benchmark counts 10,000 of the slowest kind too.
    people = 1500 if cap and name == "reading" else 10000
    tailor("simulate", *arguments, *cap, "--examinees", people, "--out", "run")
    tests = delivered("run")
    assert len(tests) == people
    assert not any(map(checker.broken, tests))
