"""Where per-shard work runs: on this machine's cores, or on a Dask cluster that shares its folders."""

import gc
import os
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager

from webmine.errors import WebmineError

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CONNECT_SECONDS = 10


@contextmanager
def open_executor(scheduler: str | None = None, *, threads: int = CORES) -> Iterator[Executor]:
    """Local threads, for work that releases the GIL, or the cluster of a Dask scheduler's address."""
    if scheduler is not None:
        with _cluster(scheduler) as cluster:
            yield cluster
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Snippets and rows are countless tuples with no cycles, and looking for garbage among them only takes time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def _cluster(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise WebmineError("--scheduler needs Dask. In webmine's folder: pip install '.[dask]'") from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WebmineError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
        except TimeoutError as error:
            raise WebmineError(f"The Dask scheduler at {scheduler} has no workers.") from error
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise WebmineError("Several Dask workers died on the same task. They may need more memory.") from error
        except CancelledError as error:
            raise WebmineError(f"The Dask scheduler at {scheduler} dropped the work. Is it still running?") from error
