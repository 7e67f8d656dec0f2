"""Puts the kernels that tests start on socket files. tests/conftest.py points Jupyter here.

Over TCP, Jupyter finds five free ports and lets go of them before the kernel starts. A test running
beside it can take one meanwhile, and the kernel then dies with "Address already in use".
"""

import secrets
import tempfile

import zmq

c = get_config()  # noqa: F821

if zmq.has("ipc"):
    c.KernelManager.transport = "ipc"
    c.KernelManager.ip = f"{tempfile.gettempdir()}/kernel-{secrets.token_hex(6)}"
