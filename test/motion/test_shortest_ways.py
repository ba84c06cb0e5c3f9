"""The search among corners, against trying every line between them."""

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from ahmss_algorithms.navigation.path import arc_lengths
from ahmss_algorithms.navigation.visibility_graph import VisibilityGraph


@pytest.mark.parametrize("seed", range(8))
def test_no_way_is_shorter(seed):
    random, start, goal = np.random.default_rng(seed), np.array([-12.0, 0.0]), np.array([12.0, 1.0])
    middles, halves = random.uniform(-6, 6, (14, 1, 2)), random.uniform(-4, 4, (14, 1, 2))
    walls = shapely.buffer(shapely.linestrings(middles + halves * [[1], [-1]]), 0.3, cap_style="square")
    parts = shapely.get_parts(shapely.box(-50, -50, 50, 50) - shapely.union_all(walls))
    free = parts[shapely.area(parts).argmax()]
    loose, spots = (
        free.buffer(1e-3, join_style="mitre"),
        np.vstack([start, goal, shapely.get_coordinates(free)]),
    )
    shapely.prepare(loose)
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(spots[:, None], spots), axis=2))
    shortest = dijkstra(shapely.length(lines) * shapely.covers(loose, lines), indices=0)[1]

    way = VisibilityGraph(free).shortest_way(start, goal)
    assert loose.covers(shapely.linestrings(way))
    assert way[[0, -1]] == pytest.approx(np.array([start, goal]))
    assert arc_lengths(way)[-1] == pytest.approx(shortest, abs=1e-3)
