"""Ways to choose patches. Each gives indices, best first, so that its subsets nest."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from patches import Patches
from running import klboost, read_csv

Indices = NDArray[np.intp]
Rows = NDArray[np.float32]

BLOCK = 3000


def by_geodesics(patches: Patches, seed: int) -> Indices:
    """The ranking of `klboost curate`."""
    with tempfile.TemporaryDirectory() as folder:
        array, output = Path(folder, "patches.npy"), Path(folder, "verdicts.csv")
        np.save(array, patches)
        klboost("curate", array, "--keep", 1, "--seed", seed, "-o", output)
        rows = read_csv(output)
    return np.argsort([int(row["rank"]) for row in rows])


def equalised(patches: Patches) -> Rows:
    """Each pixel's middle rank within its patch, about their mean: what `curate` compares."""
    pixels = patches.reshape(len(patches), -1)
    rows = np.empty(pixels.shape, np.float32)
    for row, own in zip(rows, pixels, strict=True):
        counts = np.bincount(own)
        row[:] = (counts.cumsum() - counts / 2)[own]
    rows -= rows.mean(axis=0)
    return rows


def by_straight_distance(rows: Rows, least: int) -> Indices:
    """The paper's thinning, and its divide and merge, without the graph. At least `least`."""
    standing = np.arange(len(rows))
    while len(standing) > max(BLOCK, 3 * least):
        thinned = [block[_walk_pairs(rows[block])] for block in _divide(rows, standing)]
        standing = np.concatenate([block[: -(-len(block) // 3)] for block in thinned])
    return standing[_walk_pairs(rows[standing])]


def by_k_center(rows: Rows, count: int, seed: int) -> Indices:
    """Gonzalez's greedy rule: each next sample is the farthest from those chosen so far."""
    chosen = [int(np.random.default_rng(seed).integers(len(rows)))]
    gaps, measured = np.full(len(rows), np.inf, np.float32), 0
    while len(chosen) < count:
        gaps = np.minimum(gaps, squared_distances(rows, rows[chosen[measured:]]).min(axis=1))
        gaps[chosen], measured = -np.inf, len(chosen)
        # Gaps only shrink, so the others need no update until the best of these falls below them.
        *best, runner_up = np.argsort(-gaps)[:1000]
        best_rows, best_gaps = rows[best], gaps[best]
        while best_gaps.max() >= gaps[runner_up] and len(chosen) < count:
            pick = int(best_gaps.argmax())
            chosen.append(int(best[pick]))
            best_gaps = np.minimum(best_gaps, ((best_rows - best_rows[pick]) ** 2).sum(axis=1))
            best_gaps[pick] = -np.inf
    return np.array(chosen)


def cut_off(rows: Rows) -> Indices:
    """The likely meaning of the paper's outliers: all outside the largest part of the plain graph
    of 6 neighbours, however near they are to it."""
    distances = squared_distances(rows, rows)
    np.fill_diagonal(distances, np.inf)
    nearest, parts = np.argpartition(distances, 6)[:, :6], np.arange(len(rows))
    while (parts[nearest] != parts[:, None]).any():
        parts = np.minimum(parts, parts[nearest].min(axis=1))
        np.minimum.at(parts, nearest, parts[:, None].copy())
    return np.flatnonzero(parts != np.bincount(parts).argmax())


def squared_distances(rows: Rows, others: Rows) -> Rows:
    norms = [np.einsum("ij,ij->i", own, own) for own in (rows, others)]
    return np.asarray(norms[0][:, None] - 2 * (rows @ others.T) + norms[1], np.float32)


def _divide(rows: Rows, members: Indices) -> list[Indices]:
    if len(members) <= BLOCK:
        return [members]
    probes = rows[members[:: len(members) // 200]]
    axis = np.linalg.svd(probes - probes.mean(axis=0), full_matrices=False).Vh[0]
    halves = np.array_split(members[np.argsort(rows[members] @ axis)], 2)
    return [block for half in halves for block in _divide(rows, half)]


def _walk_pairs(rows: Rows) -> Indices:
    """Of the nearest standing pair, the one that stands for fewer goes."""
    distances = squared_distances(rows, rows)
    np.fill_diagonal(distances, np.inf)
    nearest, gaps = distances.argmin(axis=1), distances.min(axis=1)
    weights = np.ones(len(rows))
    dropped: list[int] = []
    while len(dropped) < len(rows) - 1:
        own = int(gaps.argmin())
        other = int(nearest[own])
        if weights[other] > 0:
            gone, heir = (own, other) if weights[own] < weights[other] else (other, own)
            weights[heir], weights[gone], gaps[gone] = weights[heir] + weights[gone], 0, np.inf
            dropped.append(gone)
        if weights[own] > 0:
            standing = np.where(weights > 0, distances[own], np.inf)
            nearest[own], gaps[own] = standing.argmin(), standing.min()
    return np.array([weights.argmax(), *reversed(dropped)])
