"""Rules for the library's source that the compiler does not enforce."""
import re

import pytest

from support.program import ROOT

MAY_USE = {"engine": set(), "itembank": {"engine"}, "sims": {"engine"}}
PUBLIC = {f"tailor/{path.name}": path for path in ROOT.glob("*/include/tailor/*.h")}
# The exam file is not public, and its messages name the commands that mend it.
COMMAND_ONLY = ROOT / "itembank/exam", ROOT / "itembank/roster", ROOT / "itembank/session"


def sources(layer):
    return sorted((ROOT / layer).rglob("*.[ch]"))


def includes(path):
    return re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE)


@pytest.mark.parametrize("layer", MAY_USE)
def test_a_layer_includes_only_what_it_may_use(layer):
    forbidden = {*MAY_USE, "ui", "tests"} - {layer}
    for path in sources(layer):
        for name in includes(path):
            if name in PUBLIC:
                assert PUBLIC[name].relative_to(ROOT).parts[0] in MAY_USE[layer] | {layer}, path
            assert name.split("/")[0] not in forbidden, path


def test_public_headers_need_only_each_other_and_standard_c():
    assert len(PUBLIC) > 20
    for path in PUBLIC.values():
        assert "TAILOR_END_DECLS" in path.read_text(), path
        for name in includes(path):
            assert re.fullmatch(r"tailor/\w+\.h|std\w+\.h|math\.h", name), path


def test_messages_name_no_flags():
    flagged = [f"{path}: {line.strip()}" for layer in MAY_USE for path in sources(layer)
               if path.parent not in COMMAND_ONLY for line in path.read_text().splitlines()
               if re.search(r'"[^"]*(?<!iconv )(?<![!-])--[a-z%]', line)]
    assert flagged == []
