import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_imports_run_one_way():
    order = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.M)
    assert set(order) == {path.parent.name for path in ROOT.glob("webmine/*/__init__.py")}
    for place, package in enumerate(order):
        for path in ROOT.glob(f"webmine/{package}/**/*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            modules = [node.module.split(".") for node in nodes if isinstance(node, ast.ImportFrom)]
            imported = {parts[1] for parts in modules if parts[0] == "webmine" and len(parts) > 1}
            assert not imported & set(order[place + 1 :]), path


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "webmine", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "numba", "scipy", "aiohttp", "rich", "sqlite_utils", "networkx"}
