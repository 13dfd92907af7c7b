"""Where a crawl reads its answers: off the event loop, so that the source is kept busy meanwhile."""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from webmine.errors import WebmineError
from webmine.evidence.loops import one_blas_thread
from webmine.language import Language
from webmine.workers import rare_collections

T = TypeVar("T")


class Analyst:
    """Runs pure functions on a thread, one at a time and in order. Each gets the language as its first argument."""

    def __init__(self, language: Language) -> None:
        self.language, self._thread = language, ThreadPoolExecutor(1)

    async def run(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._call, work, arguments)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _call(self, work: Callable[..., T], arguments: tuple[object, ...]) -> T:
        return work(self.language, *arguments)


class AnalystApart(Analyst):
    """The same in another process, which takes seconds to start but has an interpreter to itself.

    Unlike a `multiprocessing` worker, it does not run the user's script again, and it ends when the crawl is killed.
    """

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # Ctrl-C is for the crawl.
        )
        self._jobs, self._results = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._thread.submit(_send, language, self._jobs)

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()
            super().close()

    def _call(self, work: Callable[..., T], arguments: tuple[object, ...]) -> T:
        try:
            _send((work, arguments), self._jobs)
            return pickle.load(self._results)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            raise WebmineError(
                f"The process that reads the answers ended with status {self._process.wait()}; memory may be short. "
                "What was stored is kept, and the same command resumes."
            ) from None


def _send(value: Any, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _serve(jobs: IO[bytes], results: IO[bytes]) -> None:
    if sys.platform != "win32":
        os.nice(10)  # Where cores are few, asking comes first.
    with one_blas_thread(), rare_collections(), suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        language = pickle.load(jobs)
        while True:
            work, arguments = pickle.load(jobs)
            _send(work(language, *arguments), results)
    os._exit(0)  # The crawl is gone, so nothing can be flushed to it.


if __name__ == "__main__":
    _serve(sys.stdin.buffer, sys.stdout.buffer)
