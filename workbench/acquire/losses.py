"""The running count of what a stream or a recording has lost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workbench.acquire.source import Gap


@dataclass(frozen=True)
class Losses:
    gaps: int = 0
    causes: Mapping[str, int] = field(default_factory=dict)
    """Samples lost to each cause."""
    exact: bool = True

    @property
    def samples(self) -> int:
        return sum(self.causes.values())

    def after(self, gaps: Sequence[Gap]) -> "Losses":
        """The count after one more break, which may have had several causes."""
        causes = dict(self.causes)
        for gap in gaps:
            if gap.lost:
                causes[gap.cause] = causes.get(gap.cause, 0) + gap.lost
        exact = self.exact and all(gap.exact for gap in gaps)
        return Losses(self.gaps + 1, causes, exact) if causes != self.causes else self

    def __str__(self) -> str:
        if not self.gaps:
            return "Nothing lost"
        samples = f"{'' if self.exact else 'About '}{self.samples:,} sample{'s' * (self.samples != 1)}"
        return f"{samples} lost in {self.gaps:,} gap{'s' * (self.gaps != 1)} ({'; '.join(self.causes)})"
