"""What depends on what in a decision problem, and hence which features are necessary."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from fsee import _core
from fsee._evidence import Evidence, Explanation

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Link:
    """A parent, and the test that shows it to matter given the other parents."""

    feature: int
    statistic: float | None = None
    log_p: float | None = None

    @classmethod
    def of(cls, parent: _core.Link) -> Self:
        return cls(parent.feature, parent.statistic, parent.log_p)


@dataclass(frozen=True)
class Network:
    """The parents of the reward, of termination and of each selected feature."""

    names: tuple[str, ...]
    reward: tuple[Link, ...] = ()
    termination: tuple[Link, ...] = ()
    dynamics: dict[int, tuple[Link, ...]] = field(default_factory=dict)

    @classmethod
    def of_graph(cls, names: tuple[str, ...], graph: _core.Graph) -> Self:
        def links(parents: list[_core.Link]) -> tuple[Link, ...]:
            return tuple(map(Link.of, parents))

        dynamics = {feature: links(parents) for feature, parents in graph.dynamics.items()}
        return cls(names, links(graph.reward), links(graph.termination), dynamics)

    @classmethod
    def of_search(
        cls, names: tuple[str, ...], found: _core.Network, also: Iterable[int] = ()
    ) -> Self:
        """The necessary part of what the core's structure search found."""
        return cls.of_graph(names, found.graph(list(also)))

    @property
    def selected(self) -> list[int]:
        return sorted(self.dynamics)

    def named(self, features: Iterable[int]) -> list[str]:
        return [self.names[feature] for feature in features]

    def explain(
        self,
        dropped: Mapping[int, Evidence] | None = None,
        kept_anyway: str = "nothing has ruled it out",
        notes: Sequence[str] = (),
        warnings: Sequence[str] = (),
    ) -> Explanation:
        """`dropped` holds the features that have a reason of their own to be left out."""
        children = [("the reward", self.reward), ("termination", self.termination)]
        children += [
            (self.names[child], tuple(link for link in parents if link.feature != child))
            for child, parents in self.dynamics.items()
        ]
        kept = {
            link.feature: (f"{child} depends on it", link.statistic, link.log_p)
            for child, parents in reversed(children)
            for link in parents
        }
        unneeded = "neither the reward, termination nor a kept feature was seen to depend on it"
        evidence = [
            Evidence(name, True, *kept.get(feature, (kept_anyway, None, None)))
            if feature in self.dynamics
            else (dropped or {}).get(feature, Evidence(name, False, unneeded))
            for feature, name in enumerate(self.names)
        ]
        return Explanation(tuple(evidence), tuple(notes), tuple(warnings))


class Selection:
    """The public face of a `Network`, shared by agents and by the results from logs."""

    @property
    def _network(self) -> Network:
        raise NotImplementedError

    @property
    def feature_names(self) -> list[str]:
        """The names of all the features."""
        return list(self._network.names)

    @property
    def selected_features(self) -> list[str]:
        """The features that are planned on."""
        network = self._network
        return network.named(network.selected)

    @property
    def parents(self) -> dict[str, list[str]]:
        """For each selected feature, the features on which its next value depends."""
        network = self._network
        return {
            network.names[child]: network.named(link.feature for link in network.dynamics[child])
            for child in network.selected
        }

    @property
    def reward_parents(self) -> list[str]:
        """The features on which the reward depends."""
        network = self._network
        return network.named(link.feature for link in network.reward)

    @property
    def termination_parents(self) -> list[str]:
        """The features on which the end of an episode depends."""
        network = self._network
        return network.named(link.feature for link in network.termination)

    def plot_network(self) -> "Figure":
        """A matplotlib figure of what the reward, termination and each selected feature read."""
        from fsee._report.network import plot_network

        return plot_network(self._network)
