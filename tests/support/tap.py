"""Reports pytest's results in the Test Anything Protocol, with failures on standard error."""
import sys


class Reporter:
    def __init__(self):
        self.count = 0

    def write(self, report):
        self.count += 1
        verdict = "not ok" if report.failed else "ok"
        skip = f" # SKIP {report.longrepr[2]}" if report.skipped else ""
        name = report.nodeid.replace("#", "_")[:200]
        print(f"{verdict} {self.count} - {name}{skip}", flush=True)
        if report.failed:
            print(name, report.longreprtext, report.capstderr, sep="\n", file=sys.stderr)

    def pytest_collectreport(self, report):
        if not report.passed:
            self.write(report)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.write(report)

    def pytest_sessionfinish(self):
        print(f"1..{self.count}")


def replace_reporter(config):
    # Assertion messages still need the usual reporter's writer.
    usual = config.pluginmanager.getplugin("terminalreporter")
    writer = config.get_terminal_writer()
    config.get_terminal_writer = lambda: writer
    config.pluginmanager.unregister(usual)
    config.pluginmanager.register(Reporter())
