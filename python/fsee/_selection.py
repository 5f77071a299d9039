"""The properties that agents and `SelectedState` share: selected features and their parents."""

from fsee._report import plots
from fsee._report.graph import NamedGraph


class Selection:
    @property
    def _graph(self) -> NamedGraph:
        raise NotImplementedError

    @property
    def feature_names(self) -> list[str]:
        """The names of all the features."""
        return list(self._graph.names)

    @property
    def selected_features(self) -> list[str]:
        """The names of the selected features, which make up the state that the planner uses."""
        return list(self._graph.selected_names)

    @property
    def parents(self) -> dict[str, list[str]]:
        """For each selected feature, the features on which its next value depends."""
        graph = self._graph
        return {graph.names[f]: graph.parents(graph.dynamics[f]) for f in graph.selected}

    @property
    def reward_parents(self) -> list[str]:
        """The features on which the reward depends."""
        return (graph := self._graph).parents(graph.reward)

    @property
    def termination_parents(self) -> list[str]:
        """The features on which the end of an episode depends."""
        return (graph := self._graph).parents(graph.termination)

    def plot_network(self) -> "plots.Figure":
        """A matplotlib figure of the parents of the reward, termination and selected features."""
        return plots.network.plot_network(self._graph)
