"""Chinese Whispers (Biemann, 2006), for graphs whose nodes can be mirrored."""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.intp]

ROUNDS = 30


def whisper(
    size: int, nodes: Integers, others: Integers, weights: NDArray[np.float32], mirrors: Integers | int = 0
) -> Integers:
    """A label for each node: twice its cluster's number, plus 1 if the node lies mirrored in it.

    Each of `nodes` listens to the one beside it in `others`, or to its mirror image where `mirrors` is 1.
    """
    labels = 2 * np.arange(size)
    random = np.random.RandomState(0)
    turns = np.broadcast_to(mirrors, nodes.shape)
    for _ in range(ROUNDS if len(nodes) else 0):
        # Half of the nodes at a time: if all listened at once, neighbours would swap labels for ever.
        listening = (random.random_sample(size) < 0.5)[nodes]
        heard = labels[others[listening]] ^ turns[listening]
        votes, positions = np.unique(nodes[listening] * 2 * size + heard, return_inverse=True)
        listeners, offered = np.divmod(votes, 2 * size)
        totals = np.bincount(positions, weights[listening], len(votes))
        loudest = np.zeros(size)
        np.maximum.at(loudest, listeners, totals)
        winning = np.flatnonzero(totals == loudest[listeners])
        won, first = np.unique(listeners[winning], return_index=True)
        labels[won] = offered[winning[first]]
    return labels
