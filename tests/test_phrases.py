import pytest

from fsee import Evidence, Explanation
from fsee._phrases import printable
from fsee._report.rules import Decision, Rule


@pytest.mark.parametrize("name", ["土\u3000種類", "a\xa0b\u202fc", "می\u200cرود", "👩\u200d🔬"])
def test_spaces_and_joiners_print_as_they_are(name):
    assert printable(name) == name
    assert printable(f"Column {name!r}") == f"Column '{name}'"


def test_a_quoted_backslash_stays_one():
    assert printable(repr(r"C:\xa0")) == repr(r"C:\xa0")


@pytest.mark.parametrize("control", "\x1b\n\x9b\u2028\u202e\u2066\udc80")
def test_control_characters_are_escaped_in_every_str(control):
    def texts(name):
        evidence, rule = Evidence(name, True, name), Rule((name,), (name,), name, 1, 1.0, 1.0)
        explanation = Explanation((evidence,), (name,), (name,))
        return list(map(str, [evidence, explanation, rule, Decision(name, {name: 1}, (rule,))]))

    assert texts(f"a{control}") == texts(repr(f"a{control}")[1:-1])
