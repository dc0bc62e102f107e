"""The kernel that a run gives a notebook: of this very interpreter, so that none that the user has installed steps in.

A kernel takes seconds to import the library. Where many are needed, one process imports it and is then copied for each.
"""

import multiprocessing
import os
import runpy
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import forkserver
from pathlib import Path
from typing import Any

from jupyter_client import AsyncKernelManager, KernelConnectionInfo, LocalProvisioner
from jupyter_client.kernelspec import KernelSpec

# Files are safer than ports, which another program may take first. But the path of such a file must be short.
USES_SOCKET_FILES = os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) < 60
CAN_COPY = sys.platform == "linux" and USES_SOCKET_FILES  # Windows cannot fork, and on macOS it is not safe


def prepare_copies() -> None:
    """Start the process that is copied. It lasts as long as this one."""
    forkserver.set_forkserver_preload(["subspace_lab.cli.warm_start"])
    forkserver.ensure_running()


@dataclass(frozen=True)
class Kernel:
    """How to start one. Once `stop` is set, it is killed in the first cell that lasts a second."""

    environment: dict[str, str] = field(default_factory=dict)
    imports_from: Path | None = None
    is_copy: bool = False
    stop: threading.Event = field(default_factory=threading.Event)

    def _spec(self) -> KernelSpec:
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=CRITICAL"]
        environment = {**self.environment, "JPY_SESSION_NAME": ""}  # not that of a JupyterLab that gave the command
        if self.imports_from:
            argv.append("--IPKernelApp.exec_lines=import os, sys; sys.path.append(os.environ['SUBSPACE_LAB_IMPORTS'])")
            environment["SUBSPACE_LAB_IMPORTS"] = str(self.imports_from)
        escaped = {name: value.replace("$", "$$") for name, value in environment.items()}  # Jupyter expands $NAME
        return KernelSpec(argv=argv, env=escaped, language="python")

    def manager(self, scratch: Path) -> type[AsyncKernelManager]:
        """For papermill."""
        kernel = self

        class Manager(AsyncKernelManager):
            def __init__(self, **options: Any) -> None:
                sockets = {"transport": "ipc", "ip": str(scratch / "kernel")} if USES_SOCKET_FILES else {}
                super().__init__(**options, **sockets)
                self._kernel_spec = kernel._spec()
                starter = (_Copier if kernel.is_copy else _Starter)(kernel_spec=self._kernel_spec, parent=self)
                starter.stop, self.provisioner = kernel.stop, starter

        return Manager


class _Starter(LocalProvisioner):
    stop: threading.Event

    async def poll(self) -> int | None:
        """Called every second while a cell runs, to see whether the kernel is alive."""
        if self.stop.is_set():
            await self.kill()
        return await super().poll()


class _Copier(_Starter):
    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        self.process: Any = _Copy(cmd[3:], kwargs["env"])
        self.pid = self.pgid = self.process.pid
        return self.connection_info


class _Copy:
    """A copy that has become a kernel, with as much of `subprocess.Popen` as Jupyter uses."""

    stdin = stdout = stderr = None

    def __init__(self, arguments: list[str], environment: dict[str, str]) -> None:
        self._process = multiprocessing.get_context("forkserver").Process(target=_serve, args=(arguments, environment))
        self._process.start()
        self.pid: Any = self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    wait = poll  # Jupyter waits by polling first

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _serve(arguments: list[str], environment: dict[str, str]) -> None:
    """In the copy: be what `python -m ipykernel_launcher` would be, and end with the run."""
    from threadpoolctl import threadpool_limits

    def watch() -> None:
        if run := multiprocessing.parent_process():
            run.join()
        os._exit(1)

    os.setsid()  # Ctrl-C is for the run, which then stops its kernels
    threading.Thread(target=watch, daemon=True).start()
    multiprocessing.set_start_method(None, force=True)  # or tqdm's lock would be left behind, with a warning
    os.environ.clear()
    os.environ.update(environment)
    threadpool_limits(1)  # the libraries were loaded too early to read that from the environment
    sys.argv[1:] = [*arguments, f"--IPKernelApp.parent_handle={os.getppid()}"]
    runpy.run_module("ipykernel_launcher", run_name="__main__")
