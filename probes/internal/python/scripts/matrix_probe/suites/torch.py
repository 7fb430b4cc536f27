"""PyTorch's prebuilt code: operators, a convolution, the GEMM and attention."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import torch
from torch.nn import functional

from .. import attention, timing
from ..gpu import GPU
from ..stage import Metric, Stage, params
from ..verify import expect_close, expect_normal, on_cpu, one_of_every
from ..worker import Timing, Worker

OPERATORS: dict[str, Callable[[torch.Tensor, torch.Tensor], torch.Tensor]] = {
    "add": torch.add,
    "mul": torch.mul,
    "gelu": lambda x, _: functional.gelu(x),
    "sum": lambda x, _: x.sum(-1),
    "softmax": lambda x, _: x.softmax(-1),
    "layer_norm": lambda x, _: functional.layer_norm(x, x.shape[-1:]),
}

# The GEMM is checked in strips of rows that stay in the CPU's cache.
STRIP = 128


def run(worker: Worker, gpu: GPU) -> None:
    checks = {"ops": operators, "conv": convolution}
    benchmarks = {"gemm": gemm, "attention": fused_attention}
    known = [*checks, *benchmarks]
    wanted = worker.params["torch.only"].replace(",", " ").split() or known
    if unknown := sorted(set(wanted) - set(known)):
        worker.report("torch.only", ValueError(f"no stage is called {unknown[0]}; there are {', '.join(known)}"))
    for name, check in checks.items():
        if name in wanted:
            worker.stage("torch." + name, partial(check, gpu))
    worker.measure({"torch." + name: partial(body, worker, gpu) for name, body in benchmarks.items() if name in wanted})


def operators(gpu: GPU, stage: Stage) -> None:
    for dtype, tolerance in ((torch.float32, 1e-4), (torch.float16, 1e-2)):
        x, y = (torch.randn(67, 1031).to(dtype) for _ in range(2))
        for name, operator in OPERATORS.items():
            got = operator(gpu.copy(x), gpu.copy(y))
            expect_close(f"{name} in {dtype}", got, operator(x.float(), y.float()), tolerance)
    expect_normal("torch.randn", torch.randn(1 << 16, device=gpu.device))
    expect_normal("torch.rand, standardised", (on_cpu(torch.rand(1 << 16, device=gpu.device)) - 0.5) * 12**0.5)
    stage.verified = True


def convolution(gpu: GPU, stage: Stage) -> None:
    image, weight = torch.randn(2, 16, 32, 32), torch.randn(32, 16, 3, 3)
    got = functional.conv2d(gpu.copy(image), gpu.copy(weight), padding=1)
    # The tolerance allows for TF32, which is on by default for convolutions.
    expect_close("conv2d", got, functional.conv2d(image, weight, padding=1), 1e-2)
    stage.verified = True


def gemm(worker: Worker, gpu: GPU, stage: Stage) -> Timing:
    size, warmup, iterations = (int(worker.params["gemm." + key]) for key in ("size", "warmup", "iterations"))
    size = gpu.fit(stage, "size", min(size, 131) if worker.small else size, lambda n: 3 * 2 * n * n)
    a, b = gpu.randn(size, size), gpu.randn(size, size)
    c = torch.full_like(a, float("nan"))
    multiply = partial(torch.matmul, a, b, out=c)
    multiply()
    check_product(a, b, c)
    stage.verified = True

    def time() -> list[Metric]:
        timing.wake(multiply)
        seconds = timing.settled(multiply, iterations, warmup)
        return [timing.rate("torch.gemm", params(size=size, dtype="fp16"), "TFLOPS", 2 * size**3 / 1e12, seconds)]

    return time


def check_product(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor) -> None:
    """Checks a value from every 64 x 64 tile, and a random projection to which every value adds."""
    size = len(a)
    rows, columns = one_of_every(64, size), one_of_every(64, size)
    signs = torch.randint(2, (size,)) * 2.0 - 1

    def reduce(matrix: torch.Tensor, vector: torch.Tensor, keep: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Returns matrix @ vector, the sampled rows, and the columns in keep."""
        parts = []
        for start in range(0, size, STRIP):
            strip = on_cpu(matrix[start : start + STRIP])
            here = rows[(rows >= start) & (rows < start + STRIP)] - start
            parts.append((strip @ vector, strip[here], strip[:, keep]))
        return tuple(torch.cat(part) for part in zip(*parts))

    b_signs, _, b_columns = reduce(b, signs, columns)
    ab_signs, a_rows, _ = reduce(a, b_signs, columns[:0])
    c_signs, c_rows, _ = reduce(c, signs, columns[:0])
    expect_close("torch.matmul", c_rows[:, columns], a_rows @ b_columns, 1e-2)
    expect_close("torch.matmul, projected", c_signs, ab_signs, 5e-3)


def fused_attention(worker: Worker, gpu: GPU, stage: Stage) -> Timing:
    attention.require()
    batch, heads, seq, head_dim = (2, 3, 67, 64) if worker.small else (8, 12, 1024, 64)
    # The math back end stores every score in FP32, several times over.
    batch = gpu.fit(stage, "batch", batch, lambda n: 16 * n * heads * seq * seq)
    q, k, v = (gpu.randn(batch, heads, seq, head_dim) for _ in range(3))
    attend = partial(functional.scaled_dot_product_attention, q, k, v)
    got, rows = attend().cpu(), one_of_every(16, seq)
    for i in range(batch):
        want = attention.reference(on_cpu(q[i])[:, rows], on_cpu(k[i]), on_cpu(v[i]))
        expect_close("scaled_dot_product_attention", got[i][:, rows], want, 2e-2)
    stage.verified = True
    backend = attention.backend(q, k, v)

    def time() -> list[Metric]:
        shape = params(batch=batch, heads=heads, seq=seq, head_dim=head_dim, dtype="fp16")
        work = 4 * batch * heads * seq * seq * head_dim / 1e12
        return [timing.rate("torch.attention", shape, "TFLOPS", work, timing.for_about(0.05, attend), backend=backend)]

    return time
