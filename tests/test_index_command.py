"""Building, replacing and adding to an index, and all that can go wrong with its files."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from cluster import cluster  # noqa: F401

import webmine
from webmine.corpus import Index, arrays, build_index, is_index
from webmine.errors import WebmineError
from webmine.records import Document
from webmine.workers import open_executor


@pytest.fixture
def metals(tmp_path):
    path = tmp_path / "metals.txt"
    path.write_text("Metals such as tin melt. Tin is soft.\n")
    return path


@pytest.fixture
def built(tmp_path, metals):
    webmine.index(metals, tmp_path / "built.idx")
    return tmp_path / "built.idx"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_index_reports_what_it_holds_and_skipped(cli, tmp_path, metals):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    result = cli("index", tmp_path, "-o", tmp_path / "out.idx")
    assert result.exit_code == 0 and result.stdout == ""
    assert "1 document, 2 sentences, 10 tokens" in result.stderr and "a.png" in result.stderr
    assert cli("index", tmp_path, "-o", tmp_path / "out.idx").exit_code == 0  # the index does not index itself
    assert (Index(tmp_path / "out.idx").tokens, webmine.count(tmp_path / "out.idx", "tin")) == (10, [2])


def test_adding_keeps_the_old_shards_and_word_numbers(cli, built):
    before, old = contents(built), Index(built)
    assert cli("index", "-", "-o", built, "--add", input="Zinc is unlike tin.").exit_code == 0
    new = Index(built)
    assert new.count(["tin", "zinc", "such as"]).tolist() == [3, 1, 1] and new.documents == 2
    assert new.words[: len(old.words)] == old.words and new.word_counts.sum() == new.tokens
    assert new.fingerprint != old.fingerprint
    assert all(contents(built)[name] == data for name, data in before.items() if name.endswith(".shard"))


def test_replacing_leaves_no_old_file_and_open_readers_go_on(built):
    old, files = Index(built), len(contents(built))
    (built / "notes.words").write_text("mine")
    assert build_index([Document("Zinc.")], built).count(["tin", "zinc"]).tolist() == [0, 1]
    assert len(contents(built)) == files + 1
    assert old.count(["tin"]).tolist() == [2]


@pytest.mark.parametrize(
    ("name", "text", "cause"), [("empty.txt", " \n", "empty"), ("bad.jsonl", '{"text": "a"}\n{oops\n', "line 2")]
)
@pytest.mark.parametrize("flags", [[], ["--add"]])
def test_bad_input_harms_nothing(cli, tmp_path, built, name, text, cause, flags):
    (tmp_path / name).write_text(text)
    before = contents(built)
    result = cli("index", tmp_path / name, "-o", built, *flags)
    assert result.exit_code == 1 and cause in result.stderr
    assert contents(built) == before
    assert cli("index", tmp_path / name, "-o", tmp_path / "new.idx", *flags).exit_code == 1
    assert not (tmp_path / "new.idx").exists()


def test_only_an_index_is_overwritten(cli, tmp_path, metals):
    for target in (metals, tmp_path):
        result = cli("index", metals, "-o", target)
        assert result.exit_code == 1 and "is not an index" in result.stderr
    assert contents(tmp_path) == {"metals.txt": b"Metals such as tin melt. Tin is soft.\n"}


def test_one_build_at_a_time(built):
    def documents():
        with pytest.raises(WebmineError, match="Another command"):
            build_index([Document("Lead.")], built)
        yield Document("Zinc.")

    assert build_index(documents(), built).count(["zinc", "lead"]).tolist() == [1, 0]


def test_a_killed_build_never_opens_and_never_harms(tmp_path, built, metals):
    code = """
import os, sys
from webmine.corpus import build_index
from webmine.records import Document
def documents():
    yield from [Document("Zinc rusts slowly.")] * 50
    os.kill(os.getpid(), 9)
build_index(documents(), sys.argv[1], shard_bytes=100)
"""
    fresh = tmp_path / "fresh.idx"
    for target in (built, fresh):
        assert subprocess.run([sys.executable, "-c", code, target]).returncode == -9
    assert webmine.count(built, ["tin", "zinc"]) == [2, 0]
    assert is_index(fresh)
    with pytest.raises(WebmineError, match="unfinished"):
        Index(fresh)
    webmine.index(metals, fresh)
    assert len(contents(fresh)) == 5


@pytest.mark.parametrize("suffix", [".shard", ".words", ".vocabulary", "manifest.webmine"])
@pytest.mark.parametrize("harm", [lambda d: d[: len(d) // 2], lambda d: b"", lambda d: b"\x7f" + d[1:], None])
def test_damage_is_named(cli, built, metals, suffix, harm):
    [file] = built.glob(f"*{suffix}")
    file.write_bytes(harm(file.read_bytes())) if harm else file.unlink()
    result = cli("count", built, "tin")
    assert result.exit_code == 1 and ("damaged" in result.stderr or "unfinished" in result.stderr)
    assert cli("index", metals, "-o", built).exit_code == 0 and webmine.count(built, "tin") == [2]


def test_damage_to_unchecked_arrays_never_crashes(tmp_path, monkeypatch):
    """Large arrays are searched without a checksum, so the kernels must survive any bytes."""
    monkeypatch.setattr("webmine.text.jit.PATIENCE", -1)
    monkeypatch.setattr(arrays.Arrays, "__getitem__", lambda self, name: self._arrays[name])
    random = np.random.default_rng(0)
    phrases = [f"tin {number % 50} of {number}" for number in range(500)]
    good = build_index(map(Document, phrases), tmp_path / "good").path
    refusals = 0
    for trial in range(60):
        folder = shutil.copytree(good, tmp_path / str(trial))
        file = next(folder.glob(["*.shard", "*.shard", "*.words", "*.vocabulary"][trial % 4]))
        data = np.fromfile(file, np.uint8)
        data[random.integers(0, len(data) - 900, 40)] = random.integers(0, 256, 40)
        data.tofile(file)
        try:
            Index(folder).search(phrases, 3)
        except WebmineError:
            refusals += 1
    assert refusals


def test_what_is_no_index_or_a_newer_one(cli, built, metals, tmp_path):
    manifest = built / "manifest.webmine"
    manifest.write_text(json.dumps({"format": 99}))
    for path, cause in [(built, "newer webmine"), (metals, "not an index"), (tmp_path / "none", "no index")]:
        with pytest.raises(WebmineError, match=cause):
            Index(path)
    before = contents(built)
    assert "newer webmine" in cli("index", metals, "-o", built, "--add").stderr and contents(built) == before


def test_counting_one_phrase_needs_no_numba(built):
    code = "import sys, webmine; assert webmine.count(sys.argv[1], 'tin') == [2]; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, built]).returncode == 0


def test_a_cluster_builds_the_same_index_even_if_a_worker_dies(cluster, cli, tmp_path, metals, built):  # noqa: F811
    assert cli("index", metals, "-o", tmp_path / "small", "--scheduler", cluster.address).exit_code == 0
    assert Index(tmp_path / "small").fingerprint == Index(built).fingerprint

    documents = [Document(f"Tin number {number} melts at {number % 7}.") for number in range(6000)]
    local = build_index(documents, tmp_path / "local", shard_bytes=10_000)
    with cluster.losing_a_worker(), open_executor(cluster.address) as executor:
        spread = build_index(documents, tmp_path / "spread", executor=executor, shard_bytes=10_000)
    assert (spread.fingerprint, spread.words) == (local.fingerprint, local.words)
    assert spread.count(["melts at 3"]).tolist() == [857]


def test_a_bad_scheduler_address(cli, tmp_path, metals):
    result = cli("index", metals, "-o", tmp_path / "out", "--scheduler", "nonsense://")
    assert result.exit_code == 1 and "Dask" in result.stderr and not (tmp_path / "out").exists()
