"""A real Dask scheduler with two workers on loopback. Import the `cluster` fixture into a test module."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass
class Cluster:
    address: str
    workers: list[subprocess.Popen]
    folder: Path

    @contextmanager
    def losing_a_worker(self):
        """The worker that starts the block's third task dies at that moment, as in a crash."""
        from distributed import Client, WorkerPlugin

        tally = self.folder / "tasks"

        class Crash(WorkerPlugin):
            def transition(self, key, start, finish, **details):
                if finish == "executing":
                    with tally.open("ab", buffering=0) as file:
                        file.write(b".")
                        if file.tell() == 3:
                            os.kill(os.getpid(), 9)

        with Client(self.address, set_as_default=False) as client:
            client.register_plugin(Crash())
        yield
        wait_for(lambda: [worker.poll() for worker in self.workers].count(-9) == 1)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


@pytest.fixture
def cluster(tmp_path_factory):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    folder = tmp_path_factory.mktemp("cluster")
    contact = folder / "scheduler.json"
    processes = []

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", contact]
        with (folder / f"{len(processes)}.log").open("w") as log:
            processes.append(subprocess.Popen(command, stdout=log, stderr=log))

    try:
        start("scheduler", "--port", "0")
        for name in "01":
            start("worker", "--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, processes[1:], folder)
    finally:
        for process in processes:
            process.kill()
            process.wait()
