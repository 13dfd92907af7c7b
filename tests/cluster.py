"""A real Dask scheduler with two workers on loopback. Import the `cluster` fixture into a test module."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass

import pytest


@dataclass
class Cluster:
    address: str
    workers: list[subprocess.Popen]

    def kill_busy_worker(self):
        """Wait until some worker is running a task, then kill it as a crash would."""
        from distributed import Client

        def busy(dask_scheduler):
            return [worker.name for worker in dask_scheduler.workers.values() if worker.processing]

        with Client(self.address, set_as_default=False) as client:
            name = wait_for(lambda: client.run_on_scheduler(busy))[0]
        self.workers[int(name)].kill()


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
            processes.append(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))

    try:
        start("scheduler", "--port", "0")
        for name in "01":
            start("worker", "--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", folder)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()
