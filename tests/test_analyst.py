import asyncio
import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from webmine.errors import WebmineError
from webmine.gather.visits.analyst import AnalystApart
from webmine.gather.visits.waves import WAVE_SIZE, wave_size
from webmine.language import Language, load_language


def test_a_process_that_dies_is_a_clear_error():
    with closing(AnalystApart(load_language())) as analyst:
        assert asyncio.run(analyst.run(Language.inflect, "cup of tea", "plural")) == "cups of tea"
        os.kill(analyst._process.pid, signal.SIGKILL)
        with pytest.raises(WebmineError, match=r"status -9.*same command resumes"):
            asyncio.run(analyst.run(Language.inflect, "cup", "plural"))


def test_the_process_ends_quietly_when_the_crawl_is_killed():
    """It shares the crawl's standard error, so `run` returns only when both have ended."""
    script = """if True:
        import os, webmine.gather.visits.analyst, webmine.language
        analyst = webmine.gather.visits.analyst.AnalystApart(webmine.language.load_language())
        os.kill(os.getpid(), 9)"""
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (killed.returncode, killed.stderr) == (-signal.SIGKILL, b"")


def test_waves_grow_within_a_bound_but_never_for_seeds():
    assert WAVE_SIZE == wave_size(1, 1) < wave_size(100, 1) < wave_size(10**3, 1) == wave_size(10**6, 1)
    assert wave_size(10**6, 0) == WAVE_SIZE
