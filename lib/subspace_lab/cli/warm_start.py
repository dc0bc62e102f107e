"""Importing this does what every one of our notebooks would do first. See `kernels.py`."""

import gc
import os
from importlib import import_module

gc.disable()  # importing makes many objects and little garbage
os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")  # as a kernel does
for module in ("ipykernel.kernelapp", "subspace_lab.cli.kernels", "subspace_lab.notebook.labbook"):
    import_module(module)
import_module("subspace_lab.experiments.fingerprint").read_library()
import_module("numba.core.registry").cpu_target.target_context.refresh()  # or the first compiled loop waits for it
gc.freeze()  # the copies then neither search these objects for garbage, nor need their own pages for them
gc.enable()
