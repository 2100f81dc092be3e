from itertools import permutations

import numpy as np

from grazer.relations.whispers import whisper


def labels_of(size, edges):
    nodes, others, weights, mirrors = map(np.array, zip(*edges, strict=True))
    return whisper(size, nodes, others, weights, mirrors).tolist()


def clique(nodes):
    return [(a, b, 1.0, 0) for a, b in permutations(nodes, 2)]


def test_two_cliques_with_a_bridge_are_two_clusters_and_a_lone_node_a_third():
    labels = labels_of(9, [*clique(range(4)), *clique(range(4, 8)), (3, 4, 1.0, 0), (4, 3, 1.0, 0)])
    assert [len(set(part)) for part in (labels[:4], labels[4:8], labels)] == [1, 1, 3]


def test_a_node_that_is_like_the_mirror_image_of_others_joins_them_mirrored():
    labels = labels_of(4, [*clique(range(3)), (3, 0, 1.0, 1), (3, 1, 1.0, 1)])
    assert labels[3] == labels[0] ^ 1
