"""Ten thousand tests on each published blueprint, counted by the separate checker."""
import pytest

from engine.selection.blueprint_checker import delivered, published


@pytest.mark.parametrize("cap", [[], ["--max-exposure", 0.25]], ids=["free", "capped"])
@pytest.mark.parametrize("name", ["science", "reading"])
def test_every_test_meets_the_blueprint(tailor, shared, name, cap):
    arguments, checker = published(shared, name)
    tailor("simulate", *arguments, *cap, "--examinees", 10000, "--out", "run")
    tests = delivered("run")
    assert len(tests) == 10000
    assert not any(map(checker.broken, tests))
