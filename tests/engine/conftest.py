import json
import os
import subprocess
import sys
import time

import pytest
from distributed import Client


class Cluster:
    """A real scheduler and separately started workers, all on loopback."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self._start("dask_scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        self.address = self._read_address()

    def add_worker(self, **environment):
        with Client(self.address, set_as_default=False) as client:
            before = len(client.nthreads())
            options = ("--nthreads", "1", "--no-nanny", "--local-directory", self.folder)
            worker = self._start("dask_worker", self.address, *options, **environment)
            client.wait_for_workers(before + 1, timeout=120)
        return worker

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, program, *arguments, **environment):
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        line = [sys.executable, "-m", f"distributed.cli.{program}", *map(str, arguments), *loopback]
        environment = os.environ | environment | {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"}
        self.processes.append(subprocess.Popen(line, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def _read_address(self):
        while self.processes[0].poll() is None:
            try:
                return json.loads((self.folder / "scheduler.json").read_text())["address"]
            except (FileNotFoundError, ValueError):
                time.sleep(0.1)
        pytest.fail("the scheduler did not start")


@pytest.fixture
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    started.stop()
