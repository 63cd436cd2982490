"""A pod's scores as one short text, since a thousand of these tables are saved with the cluster.

The first line names the plugins. Each further line holds a row of scores, a colon, and the nodes that got it.
"""

from collections import defaultdict

from playground.cluster.scheduler.cycle import Scores


def pack(scores: Scores) -> str:
    nodes_by_row: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for node_name, row in scores.items():
        nodes_by_row[tuple(row.values())].append(node_name)
    lines = [f"{' '.join(map(str, row))}:{' '.join(names)}" for row, names in nodes_by_row.items()]
    return "\n".join([" ".join(next(iter(scores.values()))), *lines])


def unpack(text: str) -> Scores:
    plugins, *lines = text.split("\n")
    scores: Scores = {}
    for line in lines:
        row, names = line.split(":")
        for node_name in names.split():
            scores[node_name] = dict(zip(plugins.split(), map(int, row.split()), strict=True))
    return dict(sorted(scores.items()))
