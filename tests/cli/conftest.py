import json

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Works in an empty folder; `write(name, **keys)` puts a JSON file there and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write_json(name, /, **data):
        (tmp_path / name).write_text(json.dumps(data))
        return name

    return write_json
