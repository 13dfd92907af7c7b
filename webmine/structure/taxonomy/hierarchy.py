"""Making a hierarchy of links that may contradict each other."""

from collections.abc import Hashable, Sequence

import networkx as nx


def without_cycles(edges: Sequence[tuple[Hashable, Hashable]]) -> nx.DiGraph:
    """A graph of the edges, given best first, less each one that would close a cycle: the weakest in that cycle."""
    graph = nx.DiGraph(list(edges))
    knot = {node: number for number, nodes in enumerate(nx.strongly_connected_components(graph)) for node in nodes}
    knots = nx.DiGraph()
    for start, end in edges:
        if knot[start] == knot[end]:
            knots.add_nodes_from((start, end))
            if nx.has_path(knots, end, start):
                graph.remove_edges_from([(start, end)])
            else:
                knots.add_edge(start, end)
    return graph
