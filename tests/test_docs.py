import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import webmine
from webmine.cli import main
from webmine.language import load_language

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("results/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def test_the_guide_runs(tmp_path):
    shutil.copytree(ROOT / "fixtures/demo/articles", tmp_path / "texts")
    guide = ROOT / "docs/guide.md"
    script = "\n".join(['webmine() { "$PYTHON" -m webmine "$@"; }', *blocks(guide, "sh")])
    environment = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
    for command in ["sh", "-ec", script], [sys.executable, "-c", *blocks(guide, "python")]:
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert "baking soda" in (tmp_path / "synonyms.txt").read_text()
    assert "skos:broader" in (tmp_path / "taxonomy.ttl").read_text()


def test_the_template_examples_work(tmp_path):
    own, german = blocks(ROOT / "docs/templates.md", "toml")
    (tmp_path / "own.toml").write_text(own, encoding="utf-8")
    assert load_language([tmp_path / "own.toml"]).templates[-1].pattern == "X ranks among Ys"
    (tmp_path / "de.toml").write_text(german, encoding="utf-8")
    text = "Die Metalle wie Zinn, Kupfer und Gold sind weich. Der Ring ist aus Gold oder Kupfer."
    (tmp_path / "de.txt").write_text(text)
    webmine.mine(tmp_path / "de.db", source=tmp_path / "de.txt", templates=[tmp_path / "de.toml"])
    rows = webmine.export(tmp_path / "de.db", min_score=0)
    assert ("gold", "metalle", "broader") in {(r.phrase.lower(), r.alternative.lower(), r.relation) for r in rows}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_options_and_links_exist(page):
    text = page.read_text(encoding="utf-8")
    for name, arguments in re.findall(
        r"(?:^|\$ |`)webmine ([a-z]+)\b([^`#|\n]*)", "\n".join(blocks(page, r"\w*")), re.M
    ):
        options = {option for param in main.get_command(None, name).params for option in param.opts}
        assert set(re.findall(r"(?<= )--?[a-z-]+", arguments)) <= options, arguments
    for link in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_every_command_is_documented():
    guide = (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    assert [name for name in webmine.COMMANDS if f"`{name}`" not in guide] == []
