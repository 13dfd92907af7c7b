"""GraphML, for Gephi, yEd and networkx: a node for each phrase, an edge to each alternative."""

from typing import TextIO
from xml.sax.saxutils import escape

from webmine.exports.characters import one_line
from webmine.exports.selection import HITS, Chosen

NODE_KEYS = {"label": "string", "count": "long"}
EDGE_KEYS = {"relation": "string", "score": "double", "status": "string", "hits": "long"}


def write_graphml(chosen: Chosen, out: TextIO) -> int:
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for kind, keys in (("node", NODE_KEYS), ("edge", EDGE_KEYS)):
        for name, type_ in keys.items():
            out.write(f'  <key id="{name}" for="{kind}" attr.name="{name}" attr.type="{type_}"/>\n')
    out.write('  <graph edgedefault="directed">\n')
    node_data, edge_data = ("".join(f'<data key="{name}">{{}}</data>' for name in k) for k in (NODE_KEYS, EDGE_KEYS))
    ids: dict[str, str] = {}
    for key, text, occurrences, _ in chosen.terms():
        ids[key] = f"n{len(ids)}"
        out.write(f'    <node id="{ids[key]}">{node_data.format(escape(one_line(text)), occurrences)}</node>\n')
    count = 0
    for phrase, other, *values in chosen.rows(f"c.phrase, c.alternative, relation, round(score, 4), status, {HITS}"):
        out.write(f'    <edge source="{ids[phrase]}" target="{ids[other]}">{edge_data.format(*values)}</edge>\n')
        count += 1
    out.write("  </graph>\n</graphml>\n")
    return count
