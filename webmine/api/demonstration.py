"""The whole job on the bundled text."""

from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from webmine.api.mining import mine
from webmine.bundled import bundled
from webmine.explorer.profiles import Finding, best_findings
from webmine.progress import Progress, silent
from webmine.session import Session

EXAMPLES = 3  # of each relation


class Demo(NamedTuple):
    session: Path
    findings: list[Finding]  # the best few of each relation


def demo(folder: str | Path | None = None, *, progress: Progress = silent) -> Demo:
    """Mine the bundled, model-written articles into `demo.db`, in `folder` or in a new temporary one that is kept."""
    path = Path(folder or mkdtemp(prefix="webmine-demo-")) / "demo.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    mine(path, source=bundled("fixtures/demo") / "articles", progress=progress)
    with Session(path) as session:
        return Demo(path, list(best_findings(session, EXAMPLES)))
