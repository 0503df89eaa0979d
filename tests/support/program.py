"""Runs the built program."""
import csv
import io
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).absolute().parents[2]
REFERENCE = ROOT / "tests" / "reference"
PROGRAM = Path(os.environ.get("TAILOR_PROGRAM", ROOT / "build" / "tailor")).absolute()


def environment(changes=None):
    return {**os.environ, "LC_ALL": "C.UTF-8", "COLUMNS": "100", **(changes or {})}


class Program:
    path = PROGRAM

    def command(self, *arguments):
        return [str(self.path), *map(str, arguments)]

    def __call__(self, *arguments, status=0, input="", env=None, timeout=300, **streams):
        """Returns the finished process. Its exit status must be status, unless that is None."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        done = subprocess.run(self.command(*arguments), input=input, env=environment(env),
                              encoding="utf-8", timeout=timeout, **streams)
        errors = done.stderr or ""
        assert "Sanitizer" not in errors and "runtime error:" not in errors, errors
        assert status is None or done.returncode == status, f"status {done.returncode}: {errors}"
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--format", "json", **options).stdout)

    def csv(self, *arguments, **options):
        """The rows, as dictionaries of text."""
        output = self(*arguments, "--format", "csv", **options).stdout
        return list(csv.DictReader(io.StringIO(output)))

    def error(self, *arguments, status=1, **options):
        """The message of a command that must fail."""
        return self(*arguments, status=status, **options).stderr
