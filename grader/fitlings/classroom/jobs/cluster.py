"""The same jobs on a Dask cluster. The course and the files travel over its own connections."""

import threading
import uuid
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from fitlings.classroom.intake.bundle import Bundle
from fitlings.classroom.jobs.graded import Graded
from fitlings.classroom.jobs.grader import Grader
from fitlings.classroom.jobs.kit import Kit
from fitlings.classroom.jobs.pool import CUT_OFF, Pool
from fitlings.errors import FitlingsError

PATIENCE_SECONDS = 30


class ClusterPool(Pool):
    _client: Any

    def __init__(self, kit: Kit, address: str) -> None:
        self._name = f"fitlings-{uuid.uuid4().hex}"
        try:
            self._client = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise FitlingsError(f"Cannot use the Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            self._client.close()
            raise FitlingsError(f"The Dask scheduler at {address} has no workers.") from None
        # The scheduler hands a plugin to every worker, also to one that joins later.
        self._client.register_plugin(_Outpost(kit), name=self._name)
        self._executor = self._client.get_executor(pure=False)
        self.width = 8 + 4 * sum(self._client.nthreads().values())

    def submit(self, bundle: Bundle) -> Future[Graded]:
        if self._client.status != "running":
            raise FitlingsError(CUT_OFF)
        future: Future[Graded] = self._executor.submit(_grade, self._name, bundle)
        return future

    def close(self) -> None:
        with suppress(Exception):  # a cluster that has gone holds nothing to take back
            self._executor.shutdown(wait=False)
            self._client.unregister_worker_plugin(self._name)
        self._client.close()


class _Outpost(WorkerPlugin):
    """Keeps one `Grader` on a worker for the length of a run."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def setup(self, worker: Any) -> None:
        self._lock = threading.Lock()
        self._grader: Grader | None = None

    def grader(self) -> Grader:
        with self._lock:  # made by a job, so that a worker that cannot confine stops the run
            self._grader = self._grader or Grader(self._kit)
            return self._grader

    def teardown(self, worker: Any) -> None:
        if self._grader:
            self._grader.close()


def _grade(name: str, bundle: Bundle) -> Graded:
    outpost = get_worker().plugins[name]
    assert isinstance(outpost, _Outpost)
    return outpost.grader().grade(bundle)
