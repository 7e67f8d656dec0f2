"""A JupyterLab server of the test's own, on loopback."""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import zmq

from foldlab.files import write_atomically

JUPYTER_LAB = (sys.executable, "-m", "jupyterlab", "--allow-root")
QUIET = (
    "--no-browser",
    "--ServerApp.ip=127.0.0.1",
    # Jupyter lets go of a free port before it listens there, so keep below those that the system
    # hands out, and apart from other test processes. Kernels use socket files for the same reason.
    f"--ServerApp.port={20_000 + os.getpid() % 10_000}",
    f"--KernelManager.transport={'ipc' if zmq.has('ipc') else 'tcp'}",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
)
NO_NEWS = {"apputils-extension/notification": {"fetchNews": "false"}}
EVERY_CELL_DRAWN = NO_NEWS | {"notebook-extension/tracker": {"windowingMode": "none"}}


@contextmanager
def serving(folder, command=JUPYTER_LAB, settings=NO_NEWS):
    """Run `command` in `folder`, and yield a function from a path, such as "lab", to its URL."""
    with tempfile.TemporaryDirectory() as home, Path(home, "log").open("w") as log:
        for plugin, values in settings.items():
            file = Path(home, f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings")
            write_atomically(file, json.dumps(values))
        environment = os.environ | {
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
            "JUPYTER_CONFIG_DIR": f"{home}/config",
            "JUPYTER_DATA_DIR": f"{home}/data",
            "JUPYTER_RUNTIME_DIR": f"{home}/runtime",
        }
        server = psutil.Popen(
            [*command, *QUIET], cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT
        )
        try:
            info = _wait_for(server, Path(home))
            yield lambda path: f"{info['url']}{path}?token={info['token']}"
        finally:
            _stop(server)


def _wait_for(server, home):
    deadline = time.monotonic() + 180
    while server.poll() is None and time.monotonic() < deadline:
        for file in home.glob("runtime/jpserver-*.json"):
            with suppress(json.JSONDecodeError):  # It is being written.
                return json.loads(file.read_bytes())
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")


def _stop(server):
    with suppress(psutil.NoSuchProcess):
        for process in [*server.children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    server.wait()
