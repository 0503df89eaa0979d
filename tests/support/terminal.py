"""Drives a command in a real terminal: a tmux server of its own."""
import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from .program import environment

# The shell outlives the command, to record its exit status and the terminal's modes.
SCRIPT = """
while [ ! -e {folder}/go ]; do sleep 0.01; done
trap : INT
stty -g > {folder}/before
sh -c 'echo $$ > "$0"; exec "$@"' {folder}/pid {command}
status=$?
stty -g > {folder}/after
echo $status > {folder}/status
exec sleep 600
"""


class Terminal:
    def __init__(self, command, columns=80, rows=24, env=None):
        self.temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self.temporary.name)
        settings = [f"{name}={value}" for name, value in (env or {}).items()]
        script = SCRIPT.format(folder=shlex.quote(str(self.folder)),
                               command=shlex.join(["env", "-u", "COLUMNS", *settings, *command]))
        (self.folder / "conf").write_text("set -g status off\nset -g escape-time 0\n")
        self.tmux("-f", self.folder / "conf", "new-session", "-d", "-x", columns, "-y", rows,
                  "-c", os.getcwd(), "sh", "-c", script)
        self.tmux("pipe-pane", f"cat > {shlex.quote(str(self.folder / 'raw'))}")
        (self.folder / "go").touch()

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", self.folder / "socket", *arguments]
        return subprocess.run(list(map(str, command)), env=environment(), check=check,
                              capture_output=True, encoding="utf-8").stdout

    def screen(self, *options):
        """The visible text. The option "-e" keeps attributes; "-S", "-" adds the history."""
        return self.tmux("capture-pane", "-p", *options)

    def raw(self):
        """Every byte sent to the terminal so far."""
        return (self.folder / "raw").read_bytes()

    def press(self, *keys):
        """Keys by tmux's names: "Enter", "Down", "C-c", "q"."""
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def wait_until(self, probe, what, timeout=60):
        deadline = time.monotonic() + timeout
        while not (found := probe()):
            assert time.monotonic() < deadline, f"never saw {what}:\n{self.screen()}"
            if (self.folder / "status").exists():
                deadline = min(deadline, time.monotonic() + 5)
            time.sleep(0.02)
        return found

    def wait_for(self, wanted, timeout=60):
        """Returns the screen once it holds this text, or once this function of it is true."""
        def probe():
            screen = self.screen()
            return [screen] if (wanted(screen) if callable(wanted) else wanted in screen) else None

        return self.wait_until(probe, repr(wanted), timeout)[0]

    def recorded(self, name, timeout=60):
        file = self.folder / name
        return self.wait_until(lambda: file.exists() and file.read_text(), name, timeout)

    def signal(self, number):
        os.kill(int(self.recorded("pid")), number)

    def wait(self, timeout=60):
        """The exit status: 128 + N after signal N."""
        return int(self.recorded("status", timeout))

    def restored(self):
        """Whether the command left the terminal's modes, screen and cursor as it found them."""
        self.wait()
        self.wait_until(lambda: self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}")
                        .strip() == "01", "the usual screen and cursor", timeout=5)
        return self.recorded("before") == self.recorded("after")

    def close(self):
        self.tmux("kill-server", check=False)
        self.temporary.cleanup()
