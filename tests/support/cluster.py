"""A Dask cluster on the loopback interface. Import the fixture into a test module to use it."""

import pytest


def local_cluster(workers):
    """Single-threaded worker processes, with no dashboard and no port open beyond this machine."""
    distributed = pytest.importorskip("distributed", reason="needs the `cluster` extra")
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


@pytest.fixture(scope="module")
def scheduler():
    """The address of a scheduler with two workers."""
    with local_cluster(workers=2) as cluster:
        yield cluster.scheduler_address
