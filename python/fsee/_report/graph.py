"""A decision problem's dependency graph with feature names: its explanation and DOT export."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from fsee import _core
from fsee._phrases import printable
from fsee._report.evidence import Evidence, Explanation, tested

Links = Sequence[_core.Link]


@dataclass(frozen=True)
class NamedGraph:
    """The parents of the reward, of termination, of the action mask and of each kept feature.

    `dynamics` lists the features nearest to the reward first.
    """

    names: tuple[str, ...]
    reward: Links = ()
    termination: Links = ()
    dynamics: Mapping[int, Links] = field(default_factory=dict)
    derived: Mapping[int, str] = field(default_factory=dict)
    """The name, by index, of each feature in `dynamics` that is not a column, such as a lag."""
    masks: Links = ()

    @classmethod
    def of(cls, names: tuple[str, ...], graph: _core.Graph) -> Self:
        return cls(names, graph.reward, graph.termination, graph.dynamics, masks=graph.masks)

    @classmethod
    def without_links(cls, names: tuple[str, ...], features: Iterable[int]) -> Self:
        return cls(names, dynamics=dict.fromkeys(features, ()))

    @property
    def selected(self) -> list[int]:
        return sorted(self.dynamics.keys() - self.derived.keys())

    @cached_property
    def selected_names(self) -> tuple[str, ...]:
        return tuple(self.named(self.selected))

    def named(self, features: Iterable[int]) -> list[str]:
        return [self.derived.get(feature) or self.names[feature] for feature in features]

    def parents(self, links: Links) -> list[str]:
        return self.named(link.feature for link in links)

    def explain(
        self,
        dropped: Mapping[int, Evidence] | None = None,
        kept_anyway: str = "nothing has ruled it out",
        notes: Sequence[str] = (),
        warnings: Sequence[str] = (),
    ) -> Explanation:
        """Why each feature is kept or dropped. `dropped` overrides a drop's default reason."""
        children = [("the reward", self.reward), ("termination", self.termination)]
        children.append(("the action mask", self.masks))
        children += [
            (self.named([child])[0], [link for link in parents if link.feature != child])
            for child, parents in self.dynamics.items()
        ]
        # Reversed, so that a feature's reason names its child nearest to the reward.
        kept: dict[int, tuple[Any, ...]] = {
            link.feature: (f"{child} depends on it", *(tested(link) if link.statistic else ()))
            for child, parents in reversed(children)
            for link in parents
        }
        unneeded = "neither the reward, termination nor a kept feature was seen to depend on it"
        evidence = [
            Evidence(name, True, *kept.get(feature, (kept_anyway,)))
            if feature in self.dynamics
            else (dropped or {}).get(feature, Evidence(name, False, unneeded))
            for feature, name in (*enumerate(self.names), *sorted(self.derived.items()))
        ]
        return Explanation(tuple(evidence), tuple(notes), tuple(warnings))

    def to_dot(self) -> str:
        """The graph in Graphviz's DOT. Node ids are numbers, so names need only be valid labels."""
        nodes = sorted(self.dynamics)
        children = {f"f{feature}": self.dynamics[feature] for feature in nodes}
        labels = zip(children, map(_quoted, self.named(nodes)), strict=True)
        lines = ["rankdir=LR;", *(f"{node} [label={label}];" for node, label in labels)]
        children["reward"] = self.reward
        lines.append("reward [shape=diamond];")
        if self.termination:
            children["termination"] = self.termination
            lines.append("termination [shape=octagon];")
        if self.masks:
            children["mask"] = self.masks
            lines.append("mask [shape=box];")
        lines += [f"f{link.feature} -> {to};" for to, links in children.items() for link in links]
        return "digraph state {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _quoted(name: str) -> str:
    # Graphviz reads both backslashes and HTML entities in a label.
    escaped = printable(name).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
