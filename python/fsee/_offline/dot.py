"""A network in Graphviz's DOT language."""

from fsee._network import Network


def to_dot(network: Network) -> str:
    """Nodes are numbered, so that a name is only ever a label."""
    children = {f"f{feature}": network.dynamics[feature] for feature in network.selected}
    lines = [f"f{f} [label={_quoted(network.names[f])}];" for f in network.selected]
    children["reward"] = network.reward
    lines.append("reward [shape=diamond];")
    if network.termination:
        children["termination"] = network.termination
        lines.append("termination [shape=octagon];")
    lines += [f"f{link.feature} -> {child};" for child, links in children.items() for link in links]
    return "digraph state {\n" + "".join(f"  {line}\n" for line in ["rankdir=LR;", *lines]) + "}\n"


def _quoted(name: str) -> str:
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in name)
    # Graphviz reads both backslashes and HTML entities in a label.
    return '"' + shown.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
