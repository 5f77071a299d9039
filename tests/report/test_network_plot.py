import io

from fsee import _core
from fsee._report.graph import NamedGraph
from fsee._selection import Selection


def link(feature):
    return _core.Link(feature, "conditional", 1.0, -1.0)


class Given(Selection):
    def __init__(self, network):
        self.network = network

    @property
    def _graph(self):
        return self.network


def drawn(network):
    """The title, the labels, and each arrow as the pair of labels that it joins."""
    figure = Given(network).plot_network()
    figure.savefig(io.BytesIO(), format="svg")
    (axes,) = figure.axes
    at = {text.xy[1]: text.get_text() for text in axes.texts}
    ends = (arrow.get_path().vertices[[0, 3], 1] for arrow in axes.patches)
    arrows = {(at[round(start, 1)], at[round(end, 1)]) for start, end in ends}
    return figure.get_suptitle(), set(at.values()), arrows


def test_every_link_is_an_arrow_and_names_stay_text():
    names = ("$\\frac$", "unused", "two\nlines")
    network = NamedGraph(names, (link(0),), (link(2),), {0: (link(0), link(2)), 2: ()})
    title, labels, arrows = drawn(network)
    first, last = "$\\frac$", "two\\nlines"
    assert title == "2 of 3 features selected"
    assert labels == {first, last, "Reward", "Termination"}
    assert arrows == {(first, "Reward"), (last, "Termination"), (first, first), (last, first)}


def test_an_empty_network_is_drawn():
    assert drawn(NamedGraph(("a",))) == ("0 of 1 features selected", {"Reward"}, set())


def test_a_long_chain_is_cut_furthest_from_the_reward():
    names = tuple(f"x{i}" for i in range(100))
    chain = NamedGraph(names, [link(99)], (), {i: [link(max(i - 1, 0))] for i in range(99, -1, -1)})
    title, labels, _ = drawn(chain)
    assert "the 60 nearest" in title
    assert labels == {"Reward", *names[40:]}
