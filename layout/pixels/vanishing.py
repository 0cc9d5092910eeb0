"""The vanishing point of segments that are parallel on the paper, found in spite of outliers.

Segments run roughly along x, in coordinates centred on the text. To fit upright ones, swap x and y.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

OUTLIER_COST = 9.0  # a squared error of three standard deviations
PARAMETER_COST = 6.0  # what a slope or a convergence must save, to be believed
FLAT_PAGE_PARAMETER_COST = 10.0
MAX_CONVERGENCE = 0.8  # the reciprocal of the vanishing point's distance, in sizes of the text
MAX_PROPOSERS = 16  # segments whose pairs propose a vanishing point
MIN_KEYSTONE_LEVER = 0.25  # a segment nearer to the centre tells little of a keystone
REFINEMENTS = 3

# The fields of a vanishing point.
SLOPE = 0
CONVERGENCE = 1


class Segments(NamedTuple):
    """Arrays of one length."""

    x: np.ndarray
    y: np.ndarray
    slope: np.ndarray
    error: np.ndarray  # the standard deviation of the slope
    votes: np.ndarray

    @classmethod
    def between(cls, ends: np.ndarray, error: np.ndarray, votes: np.ndarray) -> "Segments":
        """From ends of shape [N, 2, 2]."""
        x, y = ends.mean(axis=1).T
        run, rise = (ends[:, 1] - ends[:, 0]).T
        return cls(x, y, rise / run, error, votes)

    @classmethod
    def joined(cls, *groups: "Segments") -> "Segments":
        return cls(*(np.concatenate(field) for field in zip(*groups, strict=True)))

    @property
    def lever(self) -> np.ndarray:
        """How much each slope changes with the convergence."""
        return np.asarray(self.slope * self.x - self.y)


class VanishingPoint(NamedTuple):
    """At (1, slope, convergence) in homogeneous coordinates."""

    slope: float  # of the line through the origin
    convergence: float = 0  # 0 for parallel lines


def vanishing_point_of_rows(segments: Segments) -> VanishingPoint:
    """Rows are parallel unless the segments clearly converge."""
    if not len(segments.x):
        return VanishingPoint(0)
    return _best(segments, {_converging(segments): 2 * PARAMETER_COST, _parallel(segments): 0})


def vanishing_point_of_columns(segments: Segments, rows: VanishingPoint) -> VanishingPoint:
    """Columns are parallel and square to the rows, unless the segments clearly say otherwise."""
    square = VanishingPoint(-rows.slope)
    if not len(segments.x):
        return square
    # A page whose rows are parallel is more likely a flat scan.
    cost = PARAMETER_COST if rows.convergence else FLAT_PAGE_PARAMETER_COST
    penalties = {
        _converging(segments): 2 * cost,
        _parallel(segments): cost + 1,  # one slanted margin is more often a keystone than a shear
        _keystone(segments, square.slope): cost,
        square: 0,
    }
    return _best(segments, penalties)


def _best(segments: Segments, penalties: dict[VanishingPoint, float]) -> VanishingPoint:
    return min(penalties, key=lambda point: _cost(segments, point) + penalties[point])


def _proposers(segments: Segments) -> np.ndarray:
    """The indices of a few segments of the more precise half."""
    by_precision = segments.error.argsort()
    precise = by_precision[: max(MAX_PROPOSERS, len(by_precision) // 2)]
    return precise[:: math.ceil(len(precise) / MAX_PROPOSERS)]


def _parallel(segments: Segments) -> VanishingPoint:
    proposals = [VanishingPoint(segments.slope[index]) for index in _proposers(segments)]
    return _refined(segments, proposals, free=[SLOPE])


def _keystone(segments: Segments, slope: float) -> VanishingPoint:
    proposals = [VanishingPoint(slope)]
    for index in _proposers(segments):
        rise = segments.slope[index] - slope
        lever = segments.lever[index]
        if abs(lever) > MIN_KEYSTONE_LEVER and abs(rise) < MAX_CONVERGENCE * abs(lever):
            proposals.append(VanishingPoint(slope, rise / lever))
    return _refined(segments, proposals, free=[CONVERGENCE]) if proposals[1:] else proposals[0]


def _converging(segments: Segments) -> VanishingPoint:
    slopes = segments.slope
    levers = segments.lever
    proposals = []
    for first, second in combinations(_proposers(segments), 2):
        rise = slopes[first] - slopes[second]
        spread = levers[first] - levers[second]
        if abs(rise) < MAX_CONVERGENCE * abs(spread):
            proposals.append(VanishingPoint(slopes[first] - rise / spread * levers[first], rise / spread))
    return _refined(segments, proposals, free=[SLOPE, CONVERGENCE]) if proposals else _parallel(segments)


def _squared_errors(segments: Segments, point: VanishingPoint) -> np.ndarray:
    expected = point.slope + point.convergence * segments.lever
    return np.asarray(((segments.slope - expected) / segments.error) ** 2)


def _cost(segments: Segments, point: VanishingPoint) -> float:
    return float(np.minimum(_squared_errors(segments, point), OUTLIER_COST) @ segments.votes)


def _refined(segments: Segments, proposals: list[VanishingPoint], free: list[int]) -> VanishingPoint:
    """The best proposal, with its free fields fitted to its inliers by weighted least squares."""
    point = min(proposals, key=lambda proposal: _cost(segments, proposal))
    terms = np.stack([np.ones_like(segments.x), segments.lever], axis=1)
    for _ in range(REFINEMENTS):
        is_inlier = _squared_errors(segments, point) < OUTLIER_COST
        weights = np.where(is_inlier, np.sqrt(segments.votes) / segments.error, 0)
        fields = np.array(point, float)
        residuals = segments.slope - terms @ fields
        fields[free] += np.linalg.lstsq(terms[:, free] * weights[:, None], residuals * weights, rcond=None)[0]
        if abs(fields[CONVERGENCE]) > MAX_CONVERGENCE:
            break
        point = VanishingPoint(*fields.tolist())
    return point
