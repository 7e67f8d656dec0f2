import itertools
import operator
import os
import socket
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from foldlab import parallel
from foldlab.errors import FoldlabError
from foldlab.parallel import run_tasks
from support.cluster import local_cluster, scheduler  # noqa: F401

slow = pytest.mark.slow


@pytest.fixture(params=["threads", "processes", "cluster"])
def two_workers(request):
    if request.param == "cluster":
        return {"scheduler": request.getfixturevalue("scheduler")}
    return {"jobs": 2, "threads": request.param == "threads"}


@slow
def test_every_task_comes_back_with_its_own_result(two_workers):
    tasks = [*range(20), 3, 3]
    results = sorted(run_tasks(operator.neg, tasks, **two_workers))
    assert results == [(task, -task) for task in sorted(tasks)]


@slow
def test_tasks_are_read_only_as_workers_come_free(two_workers):
    tasks = itertools.count()
    with closing(run_tasks(operator.neg, tasks, **two_workers)) as results:
        next(results)
    assert next(tasks) == 2 * parallel.TASKS_PER_WORKER


@slow
def test_a_task_s_own_exception_reaches_the_caller(two_workers):
    with pytest.raises(ValueError, match="seven"):
        list(run_tasks(int, ["1", "seven"], **two_workers))


@slow
def test_one_job_still_runs_in_another_process():
    [(_, pid)] = run_tasks(operator.call, [os.getpid])
    assert pid != os.getpid()


@slow
def test_a_long_task_holds_up_neither_other_results_nor_leaving():
    with closing(run_tasks(time.sleep, [3600, 0], jobs=2)) as results:
        assert next(results) == (0, None)


def test_a_running_thread_does_not_keep_python_from_exiting():
    script = (
        "import time\nfrom foldlab.parallel import run_tasks\n"
        "next(run_tasks(time.sleep, [3600, 0.1], jobs=2, threads=True))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


@slow
def test_a_worker_that_dies_is_explained():
    with pytest.raises(FoldlabError, match="worker process died"):
        list(run_tasks(os._exit, [1]))


@slow
def test_workers_do_not_outlive_a_killed_parent():
    script = (
        "import functools, operator, os, time\n"
        "from foldlab.parallel import run_tasks\n"
        "for _, pid in run_tasks(operator.call, [os.getpid, functools.partial(time.sleep, 600)]):\n"
        "    print(pid, flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        parent.communicate(timeout=60)  # the pipe closes only once the worker has let go of it
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("jobs", [0, parallel.MAX_JOBS + 1])
def test_a_senseless_number_of_jobs_is_refused(jobs):
    with pytest.raises(FoldlabError, match="number of jobs"):
        list(run_tasks(abs, [1], jobs=jobs))


def test_a_scheduler_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(FoldlabError, match="`cluster` extra"):
        list(run_tasks(abs, [1], scheduler="unused"))


@slow
@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "pigeon://127.0.0.1:{}"])
def test_a_scheduler_that_does_not_answer_is_explained(address, monkeypatch):
    pytest.importorskip("distributed", reason="needs the `cluster` extra")
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(FoldlabError, match="No Dask scheduler answered"):
            list(run_tasks(abs, [1], scheduler=address.format(silent.getsockname()[1])))


@slow
def test_a_scheduler_with_no_workers_is_explained(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 3)
    with local_cluster(workers=0) as cluster, pytest.raises(FoldlabError, match="has no workers"):
        list(run_tasks(abs, [1], scheduler=cluster.scheduler_address))


@slow
def test_losing_the_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 3)
    with local_cluster(workers=1) as cluster:
        results = run_tasks(abs, itertools.count(), scheduler=cluster.scheduler_address)
        next(results)
    with pytest.raises(FoldlabError, match="was lost"):
        list(results)
