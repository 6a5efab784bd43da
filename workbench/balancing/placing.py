"""Turning a correction into what can be done to this rotor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.balancing.runs import Piece, Weight, combined
from workbench.core.checks import require_count, require_positive
from workbench.core.errors import WorkbenchError

_NEGLIGIBLE = 0.002
"""A part under this share of a split weight is left out."""


@dataclass(frozen=True, kw_only=True)
class Placing:
    """Where and how weights can go. By default: added, at any angle, at the trial weights' radius.

    Parameters
    ----------
    positions, first_deg
        How many evenly spaced blades or holes there are, and the angle of number 1. Their numbers rise
        against the rotation.
    radius_mm
        Another radius than the trial weights'.
    remove
        Whether to drill or grind material away instead.
    replacing
        Old weights at the trial weights' radius, which come off and are combined with the new.
    """

    positions: int | None = None
    first_deg: float = 0.0
    radius_mm: float | None = None
    remove: bool = False
    replacing: tuple[Weight, ...] = ()

    def __post_init__(self) -> None:
        require_count("number of blades or holes", self.positions)
        require_positive("radius", self.radius_mm)
        if self.positions is not None and not 3 <= self.positions <= 360:
            raise WorkbenchError(f"A weight can be split onto 3 to 360 positions, not {self.positions}.")
        if not -360 <= self.first_deg <= 360:
            raise WorkbenchError(f"The first position must be at 0° to 360°, not {self.first_deg:g}°.")

    def angle_deg(self, index: int) -> float:
        """Of a blade or hole, counted from zero."""
        assert self.positions is not None
        return (self.first_deg + index * (360 / self.positions)) % 360

    def pieces(self, weight: Weight, radius_mm: float | None = None) -> tuple[Piece, ...]:
        """What acts as `weight` does at `radius_mm`."""
        (total,) = combined([weight, *(old for old in self.replacing if old.plane == weight.plane)])
        placed = replace(total, mass_g=total.mass_g * self._mass_ratio(radius_mm))
        placed = placed.opposite if self.remove else placed
        parts = self._split(placed, self.positions) if self.positions else [(placed, None)]
        return tuple(Piece(part, self.radius_mm or radius_mm, number, self.remove) for part, number in parts)

    def weight_of(self, pieces: Sequence[Piece], radius_mm: float | None = None) -> Weight:
        """The reverse of `pieces`: what those that were really fitted in one plane amount to."""
        plane, sign = pieces[0].weight.plane, -1 if self.remove else 1
        fitted = sign * sum(piece.weight.vector for piece in pieces) / self._mass_ratio(radius_mm)
        return Weight.of(plane, fitted - sum(old.vector for old in self.replacing if old.plane == plane))

    def _mass_ratio(self, radius_mm: float | None) -> float:
        """The mass that is needed here, for each gram at `radius_mm`."""
        if self.radius_mm is None:
            return 1.0
        if radius_mm is None:
            raise WorkbenchError("To move a weight to another radius, give the trial weights' radius too.")
        return radius_mm / self.radius_mm

    def _split(self, weight: Weight, positions: int) -> list[tuple[Weight, int | None]]:
        """Onto the positions on either side, by the sine rule."""
        pitch_deg = 360 / positions
        before, past_deg = divmod((weight.angle_deg - self.first_deg) % 360, pitch_deg)
        parts: list[tuple[Weight, int | None]] = []
        for index, other_deg in ((int(before), pitch_deg - past_deg), (int(before) + 1, past_deg)):
            share = math.sin(math.radians(other_deg)) / math.sin(math.radians(pitch_deg))
            if share > _NEGLIGIBLE:
                part = Weight(weight.plane, share * weight.mass_g, self.angle_deg(index))
                parts.append((part, index % positions + 1))
        return parts
