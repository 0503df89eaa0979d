"""The time from a key to the end of its redraw in tune --interactive, on a pseudo-terminal."""
import os
import pty
import select
import subprocess
import time

from support.program import PROGRAM, environment

from .harness import Bench

UP, RIGHT, LEFT = b"\x1bOA", b"\x1bOC", b"\x1bOD"


def redraw(terminal: int, key: bytes) -> float:
    """Milliseconds until the last byte that the key causes."""
    start = end = time.perf_counter()
    os.write(terminal, key)
    while select.select([terminal], [], [], 5 if end == start else 0.1)[0]:
        os.read(terminal, 65536)
        end = time.perf_counter()
    if end == start:
        raise RuntimeError("the explorer did not redraw")
    return 1000 * (end - start)


def run(bench: Bench) -> None:
    bank = bench.shared("workloads/bank-3pl-1000.csv")
    terminal, other_end = pty.openpty()
    with subprocess.Popen([PROGRAM, "tune", bank, "--target-rmse", "0.32", "--interactive"],
                          stdin=other_end, stdout=other_end, stderr=subprocess.DEVNULL,
                          env=environment({"TERM": "xterm-256color", "LINES": "40"})):
        os.close(other_end)
        shown = b""
        while b"q quit" not in shown:
            shown += os.read(terminal, 65536)
        redraw(terminal, UP)
        times = sorted(redraw(terminal, key) for key in ([RIGHT] * 10 + [LEFT] * 10) * 3)
        os.write(terminal, b"q")
    os.close(terminal)
    bench.figure("Redraw, median of 60 keys", times[len(times) // 2], "ms")
    bench.figure("Redraw, slowest", times[-1], "ms", at_most=50)
