"""Shadow tests on TestDesign's science and reading problems, against its answers."""
import pytest

from engine.selection.blueprint_checker import delivered, published, read

pytestmark = pytest.mark.parametrize("name", ["science", "reading"])


def test_every_published_optimum_is_found(tailor, shared, name):
    # Aimed at a cut throughout, the test delivered is the first shadow test.
    arguments, _ = published(shared, name)
    optima = [row for row in read(shared / "blueprints/optima.csv") if row["problem"] == name]
    assert len(optima) == 40
    for row in optima:
        given = ["--start-items", ",".join(row["administered"].split())] * bool(row["administered"])
        tailor("simulate", *arguments, "--select", "cut", "--cut", row["theta"], *given,
               "--examinees", 1, "--threads", 1, "--out", "run")
        assert sorted(delivered("run")[0]) == sorted(row["chosen"].split())


def test_whole_tests_follow_the_published_ones(tailor, shared, name):
    arguments, _ = published(shared, name)
    tailor("simulate", *arguments, "--responses", shared / f"blueprints/path-{name}-responses.csv",
           "--out", "run")
    steps = read(shared / f"blueprints/path-{name}-expected.csv")
    assert [item for test in delivered("run") for item in test] == [step["item"] for step in steps]
    for person, last in zip(read("run/examinees.csv"), steps[29::30], strict=True):
        assert float(person["theta"]) == pytest.approx(float(last["theta_after"]), abs=1e-3)


def test_the_number_of_threads_and_the_processor_change_nothing(tailor, shared, name):
    arguments, checker = published(shared, name)
    for threads, isa in (1, ""), (3, "portable"):
        tailor("simulate", *arguments, "--examinees", 600, "--threads", threads,
               "--out", f"run{threads}", env={"TAILOR_ISA": isa})
    assert delivered("run1") == delivered("run3")
    assert not any(map(checker.broken, delivered("run1")))


def test_the_checker_faults_tests_without_the_blueprint(tailor, shared, name):
    arguments, checker = published(shared, name)
    tailor("simulate", arguments[0], "--se", 0, "--max-items", 30, "--examinees", 50,
           "--out", "run")
    assert all(map(checker.broken, delivered("run")))
