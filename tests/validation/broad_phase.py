"""A broad phase for a slow counter of crossings: it culls edges and triangles that have none."""

import numpy as np
from scipy.spatial import cKDTree

SLACK = 0.01  # of a triangle: how far outside it an edge may pass and still be kept


def candidates(segments, corners):
    """Takes segments (n, 2, 3) and triangles (m, 3, 3), and returns some of each."""
    centres = corners.mean(axis=1)
    reach = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)
    reach += np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1).max() / 2
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    tree = cKDTree(segments.mean(axis=1))
    lows = [part.min(axis=1).T.copy() for part in (segments, corners)]
    highs = [part.max(axis=1).T.copy() for part in (segments, corners)]
    kept = []
    for some in np.array_split(np.argsort(reach), 1 + len(corners) // 1024):
        near = cKDTree(centres[some]).sparse_distance_matrix(
            tree, reach[some].max(), output_type="ndarray"
        )
        t, s = some[near["i"]], near["j"].copy()
        for axis in (1, 0, 2):
            meet = (lows[0][axis][s] <= highs[1][axis][t]) & (lows[1][axis][t] <= highs[0][axis][s])
            t, s = t[meet], s[meet]
        heights = np.einsum("ijk,ik->ij", segments[s] - corners[t, :1], normals[t])
        spans = heights[:, 0] * heights[:, 1] < 0
        t, s, (above, below) = t[spans], s[spans], heights[spans].T
        along = (above / (above - below))[:, None]
        arms = corners[t] - (segments[s, 0] * (1 - along) + segments[s, 1] * along)[:, None]
        weights = np.einsum("ijk,ik->ij", np.cross(arms, np.roll(arms, -1, axis=1)), normals[t])
        is_inside = weights.min(axis=1) >= -SLACK * (normals[t] ** 2).sum(axis=1)
        t, s = t[is_inside], s[is_inside]
        is_joined = (segments[s][:, :, None] == corners[t][:, None]).all(axis=3).any(axis=(1, 2))
        kept.append(np.stack([s, t])[:, ~is_joined])
    s, t = np.concatenate(kept, axis=1)
    return segments[np.unique(s)], corners[np.unique(t)]


def with_broad_phase(count):
    def count_candidates(segments, corners):
        segments, corners = candidates(segments, corners)
        return count(segments, corners) if len(corners) else 0

    return count_candidates
