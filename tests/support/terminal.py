"""Drives a command in a real terminal: a tmux server of its own.

One control-mode client carries both the command's output and tmux's replies, in the order in which
they happened. So a capture is known to hold exactly the bytes before it, and one that falls inside
a frame is never returned.
"""
import os
import queue
import re
import shlex
import subprocess
import tempfile
import threading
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
printf '\\033[?7727l'
echo $status > {folder}/status
exec sleep 600
"""
FRAME_BEGINS, FRAME_ENDS, STATUS_QUERY = b"\x1b[?2026h", b"\x1b[?2026l", b"\x1b[5n"
# Follows all of the command's output. tmux ignores it.
LAST_BYTES = b"\x1b[?7727l"


def is_settled(output):
    """Whether the last frame is whole. A new page comes with a query, and takes keys only from the
    frame after it."""
    _, begun, frame = output.rpartition(FRAME_BEGINS)
    if not begun or LAST_BYTES in frame:
        return True
    return FRAME_ENDS in frame and STATUS_QUERY not in frame.partition(FRAME_ENDS)[0]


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
        self.output = bytearray()
        self.replies = queue.Queue()
        self.client = subprocess.Popen(
            ["tmux", "-u", "-S", self.folder / "socket", "-C", "attach", "-f", "ignore-size"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment())
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()
        self.replies.get(timeout=60)
        (self.folder / "go").touch()

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", self.folder / "socket", *arguments]
        return subprocess.run(list(map(str, command)), env=environment(), check=check,
                              capture_output=True, encoding="utf-8").stdout

    def listen(self):
        reply = ending = None
        for line in self.client.stdout:
            if reply is not None and line.partition(b" ")[2] == ending:
                self.replies.put((b"".join(reply).decode(), bytes(self.output)))
                reply = None
            elif reply is not None:
                reply.append(line)
            elif line.startswith(b"%begin "):
                reply, ending = [], line.partition(b" ")[2]
            elif line.startswith(b"%output "):
                self.output += re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]),
                                      line[:-1].split(b" ", 2)[2])

    def capture(self, *options):
        """The visible text, and the bytes that made it."""
        self.client.stdin.write(shlex.join(["capture-pane", "-p", *options]).encode() + b"\n")
        self.client.stdin.flush()
        return self.replies.get(timeout=60)

    def screen(self, *options):
        """The visible text, between frames. The option "-e" keeps attributes; "-S", "-" adds the
        history."""
        def probe():
            text, output = self.capture(*options)
            return [text] if is_settled(output) else None

        return self.wait_until(probe, "a whole frame")[0]

    def raw(self):
        """Every byte sent to the terminal so far."""
        return self.capture()[1].replace(LAST_BYTES, b"")

    def press(self, *keys):
        """Keys by tmux's names: "Enter", "Down", "C-c", "q"."""
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def paste(self, text):
        """As a terminal pastes: marked, if the command has asked for that."""
        self.tmux("set-buffer", "--", text, ";", "paste-buffer", "-p")

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def wait_until(self, probe, what, timeout=60):
        deadline = time.monotonic() + timeout
        while not (found := probe()):
            assert time.monotonic() < deadline, f"never saw {what}:\n{self.capture()[0]}"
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
        """The exit status: 128 + N after signal N. All output has then been shown."""
        self.wait_until(lambda: LAST_BYTES in self.capture()[1], "the end", timeout)
        return int(self.recorded("status", timeout))

    def restored(self):
        """Whether the command left the terminal's modes, screen and cursor as it found them."""
        self.wait()
        usual = self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}").strip() == "01"
        return usual and self.recorded("before") == self.recorded("after")

    def close(self):
        self.tmux("kill-server", check=False)
        self.client.kill()
        self.client.stdin.close()
        self.listener.join()
        self.client.stdout.close()
        self.client.wait()
        self.temporary.cleanup()
