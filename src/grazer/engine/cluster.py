"""Runs tasks on a Dask cluster. Scheduling and retries are Dask's."""

import gc
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

from grazer.engine.tuning import collect_garbage_seldom
from grazer.errors import GrazerError

try:
    from distributed import Client, KilledWorker, as_completed
except ImportError:
    raise GrazerError("--cluster needs Dask.\nInstall grazer with its `cluster` extra.") from None

T = TypeVar("T")

# How long the scheduler has to answer, and then its first worker to appear.
CONNECT_SECONDS = 10
# What Dask's dashboard calls a task that has no others beside it.
ALONE = "serial"
# So many are sent in one message, which Dask wants below 10 MB.
SUBMITTED_TASKS = 128


class ClusterEngine:
    """Checks at the start that every worker runs this version and sees the `shared` folder."""

    def __init__(self, address: str, shared: Path) -> None:
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GrazerError(
                f"No Dask scheduler answers at {address} ({error}).\n"
                "Start one with `dask scheduler`, or leave out --cluster to use this machine."
            ) from error
        try:
            self._check(address, shared)
        except BaseException:
            self.close()
            raise

    def run(self, tasks: Sequence[Callable[[], T]]) -> Iterator[tuple[int, T]]:
        key = ALONE if len(tasks) == 1 else "grazer"
        futures = self._client.map(_tuned, tasks, key=key, pure=False, batch_size=SUBMITTED_TASKS)
        positions = {future.key: position for position, future in enumerate(futures)}
        try:
            for future, result in as_completed(futures, loop=self._client.loop, with_results=True):
                if future.cancelled():
                    raise GrazerError(
                        "The scheduler lost the job. Finished work is kept.\nRun the command again."
                    )
                yield positions[future.key], result
                future.release()
        except KilledWorker as error:
            raise GrazerError(
                f"One task keeps killing its worker ({error.last_worker.address}). Finished work is kept.\n"
                "Give the workers 2 GB of memory each, and run the command again."
            ) from error

    def require(self, check: Callable[[], object]) -> None:
        for worker, outcome in self._client.run(_discarding, check, on_error="return").items():
            if isinstance(outcome, Exception):
                raise GrazerError(f"The worker at {worker} cannot do this job.\n{outcome}") from outcome

    def close(self) -> None:
        self._client.close()

    def _check(self, address: str, shared: Path) -> None:
        # Nested, so that it is sent as code and runs where grazer is absent or different.
        def look(probe: str) -> tuple[str, bool]:
            import importlib.metadata
            import pathlib

            found = next(iter(importlib.metadata.distributions(name="grazer")), None)
            return f"grazer {found.version}" if found else "no grazer", pathlib.Path(probe).exists()

        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise GrazerError(
                f"The scheduler at {address} has no workers.\nStart some with `dask worker {address}`."
            ) from None
        # A new file tells the shared folder from a copy at the same path.
        with NamedTemporaryFile(dir=shared, prefix="probe-") as probe:
            seen = {f"worker at {at}": view for at, view in self._client.run(look, probe.name).items()}
        seen["scheduler"] = (self._client.run_on_scheduler(look, "")[0], True)
        ours = f"grazer {version('grazer')}"
        for machine, (theirs, sees_folder) in seen.items():
            if theirs != ours:
                raise GrazerError(f"The {machine} has {theirs}, and this is {ours}.\nInstall {ours} there.")
            if not sees_folder:
                raise GrazerError(
                    f"The {machine} cannot see {shared}.\n"
                    "Keep the knowledge base on storage that every machine mounts at the same path."
                )


def _tuned(task: Callable[[], T]) -> T:
    """The worker may serve other programs too, so it gets its own setting back."""
    before = gc.get_threshold()
    collect_garbage_seldom()
    try:
        return task()
    finally:
        gc.set_threshold(*before)


def _discarding(check: Callable[[], object]) -> None:
    """What a check returns, such as a model, must not travel back."""
    check()
