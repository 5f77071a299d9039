import json

import pytest

from fsee._cli import main


@pytest.fixture
def result_of(capsys):
    def call(line):
        main([*line.split(), "--json"])
        return json.loads(capsys.readouterr().out)

    return call
