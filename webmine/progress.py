"""How long jobs report progress, without knowing who listens."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]  # stage, work done, total work if known


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""
