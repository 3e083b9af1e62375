"""Whether a point of the plane lies in the convex hull of a few others, exactly."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product

Point = Sequence[int | Fraction]


def mixture(point: Point, corners: Sequence[Point]) -> dict[int, Fraction] | None:
    """Shares of the corners, positive and adding up to 1, whose weighted sum is the point. Three always suffice."""
    arms: list[Point] = [(x - point[0], y - point[1]) for x, y in corners]

    def cross(i: int, j: int) -> Fraction | int:
        return arms[i][0] * arms[j][1] - arms[i][1] * arms[j][0]

    def length(i: int) -> Fraction | int:
        return sum(max(part, -part) for part in arms[i])

    rows = range(len(arms))
    for i in rows:
        if not length(i):
            return {i: Fraction(1)}
    for i, j in combinations(rows, 2):
        if not cross(i, j) and arms[i][0] * arms[j][0] + arms[i][1] * arms[j][1] < 0:
            return _shares({i: length(j), j: length(i)})
    for i, j, k in combinations(rows, 3):
        areas = {i: cross(j, k), j: cross(k, i), k: cross(i, j)}
        if min(areas.values()) > 0 or max(areas.values()) < 0:
            return _shares(areas)
    return None


def shared_grid_point(first: Sequence[Sequence[int]], second: Sequence[Sequence[int]]) -> tuple[int, ...] | None:
    """A point with whole coordinates in both hulls, which proves that no line separates them."""
    spans = [
        range(max(min(a), min(b)), min(max(a), max(b)) + 1)
        for a, b in zip(zip(*first, strict=True), zip(*second, strict=True), strict=True)
    ]
    return next((point for point in product(*spans) if mixture(point, first) and mixture(point, second)), None)


def _shares(sizes: dict[int, Fraction | int]) -> dict[int, Fraction]:
    return {row: Fraction(size) / sum(sizes.values()) for row, size in sizes.items()}
