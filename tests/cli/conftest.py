import json

import pytest

from fsee._cli import main


@pytest.fixture
def result_of(capsys):
    def call(line):
        main([*line.split(), "--json"])
        return json.loads(capsys.readouterr().out)

    return call


@pytest.fixture
def error_of(capsys):
    def call(line):
        with pytest.raises(SystemExit, match="2"):
            main(line.split())
        return capsys.readouterr().err

    return call
