import io

from fsee._network import Link, Network, Selection


class Given(Selection):
    def __init__(self, network):
        self.network = network

    @property
    def _network(self):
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
    network = Network(names, (Link(0),), (Link(2),), {0: (Link(0), Link(2)), 2: ()})
    title, labels, arrows = drawn(network)
    first, last = "$\\frac$", "two\\nlines"
    assert title == "2 of 3 features selected"
    assert labels == {first, last, "Reward", "Termination"}
    assert arrows == {(first, "Reward"), (last, "Termination"), (first, first), (last, first)}


def test_an_empty_network_is_drawn():
    assert drawn(Network(("a",))) == ("0 of 1 features selected", {"Reward"}, set())


def test_a_long_chain_is_cut_furthest_from_the_reward():
    names = tuple(f"x{i}" for i in range(100))
    chain = Network(names, (Link(99),), (), {i: (Link(max(i - 1, 0)),) for i in range(99, -1, -1)})
    title, labels, _ = drawn(chain)
    assert "the 60 nearest" in title
    assert labels == {"Reward", *names[40:]}
