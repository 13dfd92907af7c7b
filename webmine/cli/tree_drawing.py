"""What `tree` draws on a terminal."""

from networkx import DiGraph
from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from webmine.cli.output import printable


def draw_tree(graph: DiGraph, depth: int) -> None:
    """For each sense, what it is a kind of, and then its own kinds."""
    for node in graph.graph["focus"]:
        root = Tree(_label(graph, node, "bold"), guide_style="dim")
        if graph.pred[node]:
            _add_parents(graph, node, root.add(Text("broader", "bold blue")), set())
        if graph.nodes[node]["children"]:
            _add_children(graph, node, root.add(Text("narrower", "bold magenta")), depth)
        Console().print(root)


def _add_parents(graph: DiGraph, node: str, branch: Tree, drawn: set[str]) -> None:
    """A concept that is reached twice has its own parents drawn once."""
    for parent, edge in graph.pred[node].items():
        twig = branch.add(_label(graph, parent).append(f"  {edge['score']:.2f}", "dim"))
        if parent not in drawn:
            drawn.add(parent)
            _add_parents(graph, parent, twig, drawn)


def _add_children(graph: DiGraph, node: str, branch: Tree, depth: int) -> None:
    for child, edge in graph.succ[node].items():
        twig = branch.add(_label(graph, child).append(f"  {edge['score']:.2f}", "dim"))
        if depth > 1:
            _add_children(graph, child, twig, depth - 1)
    if more := graph.nodes[node]["children"] - len(graph.succ[node]):
        branch.add(Text(f"and {more:,} more (--limit)", "dim"))


def _label(graph: DiGraph, node: str, style: str = "") -> Text:
    equivalents = "".join(f" = {text}" for text in graph.nodes[node]["equivalents"])
    return Text.assemble((printable(node), style), (printable(equivalents), "green"))
