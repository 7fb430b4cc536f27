"""Presents the CPU to PyTorch programs as a simulated ROCm device.

It waits for torch to be imported, so that a Python that never imports it starts as fast as ever.
STANDIN names a fault to add: cpu-build, no-device, no-triton, or one of those in add_fault.
"""

from __future__ import annotations

import os
import sys
import time
from importlib.machinery import ModuleSpec, PathFinder
from types import SimpleNamespace
from typing import Any

FAULT = os.environ.get("STANDIN", "")

PROPERTIES = SimpleNamespace(
    name="Simulated GPU on the CPU",
    gcnArchName="gfx1151:xnack-",
    major=11,
    minor=5,
    # HIP counts pairs of RDNA's compute units, unless told not to.
    multi_processor_count=40 if os.environ.get("GPU_ENABLE_WGP_MODE") == "0" else 20,
    warp_size=32,
    total_memory=int(os.environ.get("STANDIN_MEMORY", 8 << 30)),
    is_integrated=0,
)


class Event:
    def __init__(self, enable_timing: bool) -> None:
        self.at = 0.0

    def record(self) -> None:
        self.at = time.perf_counter()

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: Event) -> float:
        return (end.at - self.at) * 1e3


def spoil(function: Any) -> Any:
    """Returns the function with one element of each FP16 result wrong."""

    def spoiled(*args: Any, **options: Any) -> Any:
        result = function(*args, **options)
        if result.element_size() == 2:
            result[(-1,) * result.dim()] += 30
        return result

    return spoiled


def disguise(torch: Any) -> None:
    torch.version.hip = "6.3.0"
    torch._C._cuda_getArchFlags = lambda: "gfx1100 gfx1151"
    torch.Tensor.cuda = lambda tensor: tensor.clone()
    # Only the probe is deceived: torch's own modules would go on to call a runtime that is not there.
    torch.cuda.is_available = lambda: FAULT != "no-device" and "matrix_probe" in sys._getframe(1).f_globals["__name__"]
    torch.cuda.synchronize = lambda: None
    torch.cuda.get_device_properties = lambda _: PROPERTIES
    torch.cuda.Event = Event
    # Inductor needs a C++ compiler for the CPU, which the test image lacks. Dynamo still traces.
    torch_compile = torch.compile
    torch.compile = lambda function, **options: torch_compile(function, backend="eager", **options)
    add_fault(torch)


def add_fault(torch: Any) -> None:
    functional = torch.nn.functional
    attend = functional.scaled_dot_product_attention
    if FAULT == "wrong-results":
        torch.matmul = spoil(torch.matmul)
        functional.gelu = spoil(functional.gelu)
        # A mask that nobody asked for, in FP16 alone.
        functional.scaled_dot_product_attention = lambda q, k, v: attend(q, k, v, is_causal=q.element_size() == 2)
    if FAULT == "attention-aborts":
        functional.scaled_dot_product_attention = lambda *_: os.abort()
    if FAULT == "no-kernels":
        torch.add = no_kernel


def no_kernel(*_: Any) -> None:
    raise RuntimeError("HIP error: invalid device function")


class AfterTorch:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name, path) if name == "torch" else None
        if spec is None:
            return None
        load = spec.loader.exec_module

        def load_and_disguise(module: Any) -> None:
            load(module)
            disguise(module)

        spec.loader.exec_module = load_and_disguise
        found: ModuleSpec = spec
        return found


if FAULT == "no-triton":
    sys.modules["triton"] = None  # type: ignore[assignment]
if FAULT != "cpu-build":
    sys.meta_path.insert(0, AfterTorch())
