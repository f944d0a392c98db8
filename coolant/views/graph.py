"""A computational graph, drawn as boxes and arrows."""

from collections.abc import Sequence

from coolant.core.formatting import number
from coolant.views.diagrams import arrow, box
from coolant.views.svg import Picture, text

Edges = Sequence[tuple[int, float]]  # each is an earlier node, and the local derivative

SPACING = 116  # pixels from one node to the next
MIDDLE = 76


def logbook_picture(book: Sequence[Edges], names: Sequence[str]) -> Picture:
    """A box for each node of `book`, and an arrow, with its local derivative, for each edge."""
    shapes = []
    sentences = [f"The nodes are {', '.join(names)}."]
    for node, (edges, name) in enumerate(zip(book, names, strict=True)):
        x = 50 + SPACING * node
        shapes.append(box(x, MIDDLE, f"node {node}", name, lit=bool(edges)))
        # A node's first edge runs above the boxes, and its second below.
        for (source, derivative), side in zip(edges, (-1, 1), strict=False):
            start = 50 + SPACING * source + 16
            end = x - 16
            near = MIDDLE + 20 * side
            far = MIDDLE + 52 * side
            shapes.append(arrow([(start, near), (start, far), (end, far), (end, near)]))
            label = number(derivative)
            shapes.append(text((start + end) / 2, far + 12 * side, label, font_size=14))
            sentences.append(f"The edge from {source} to {node} has the derivative {label}.")
    return Picture("".join(shapes), SPACING * len(book) - 16, 2 * MIDDLE, " ".join(sentences))
