"""Files that live at the top of the repository and ship inside the wheel."""

from pathlib import Path


def bundled(name: str) -> Path:
    """The path of `templates/...` or `fixtures/demo`, installed or in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).exists() else package.parent / name
