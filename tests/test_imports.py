import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
import pytest

import sandbox


def sort_modules(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    return list(TopologicalSorter(imports).static_order())


def test_no_module_is_in_an_import_circle():
    assert "sandbox.window.app" in sort_modules(grimp.build_graph("sandbox", cache_dir=None))


def test_a_circle_that_is_closed_only_for_type_checking_counts(tmp_path, monkeypatch):
    (package := tmp_path / "circular").mkdir()
    (package / "__init__.py").touch()
    (package / "a.py").write_text("import circular.b")
    (package / "b.py").write_text(
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import circular.a"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CycleError):
        sort_modules(grimp.build_graph("circular", cache_dir=None))


def test_no_two_classes_share_a_name():
    sources = (path.read_text("utf-8") for path in Path(sandbox.__file__).parent.rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class (\w+)", text))
    assert names["Match"] == 1
    assert [name for name, count in names.items() if count > 1] == []
