"""Runs the probe's kernels beside PyTorch on one GPU, and prints each target as met or missed.

Usage: python3 bench/kernels.py PATH/TO/matrix-probe. The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "probes/internal/python/scripts"))

from matrix_probe import timing
from matrix_probe.suites import mhc

Json = dict[str, Any]
ROPE_HEAD = 128


@dataclass
class Line:
    """One row of the table. With no target, met is None."""

    name: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def probe(path: str, suites: str) -> tuple[Json, float]:
    """Returns the probe's report, and the seconds from its start to its exit."""
    began = time.monotonic()
    command = [path, "run", "--json", "--suites", suites, "--python", sys.executable]
    # A cell's container is new, so its compiler has nothing cached.
    env = {**os.environ, "CUDA_CACHE_DISABLE": "1", "AMD_COMGR_CACHE": "0"}
    done = subprocess.run(command, capture_output=True, text=True, env=env, check=False)
    seconds = time.monotonic() - began
    if not done.stdout:
        sys.exit(f"{path} printed no report:\n{done.stderr}")
    report: Json = json.loads(done.stdout)
    for stage in report["stages"]:
        if stage["outcome"] != "ok":
            sys.exit(f"{stage['name']}: {stage['outcome']}: {stage.get('error') or stage.get('note')}")
    return report, seconds


def metrics(report: Json, name: str) -> list[Json]:
    return [metric for stage in report["stages"] for metric in stage.get("metrics", []) if metric["name"] == name]


def seconds_of(operation: Callable[[], object]) -> float:
    """Times as the probe does: after a warm-up, the median of ten batches by the GPU's clock."""
    timing.wake(operation)
    return statistics.median(timing.settled(operation, 30, warmup=3))


def as_graph(operation: Callable[[], object]) -> Callable[[], object]:
    """Returns the same kernels as one launch, which leaves out the time that Python takes over each."""
    operation()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        operation()
    return graph.replay


def random(*shape: int) -> torch.Tensor:
    return torch.randn(*shape, device="cuda", dtype=torch.float16)


def eager(rows: int, width: int) -> dict[str, tuple[int, Callable[[], object]]]:
    """Returns each operation in eager PyTorch, with the number of arrays that a fused kernel moves."""
    x, up, out, gain, shift = (
        random(rows, width),
        random(rows, width),
        random(rows, width),
        random(width),
        random(width),
    )
    heads, cos, sin = x.view(rows, -1, ROPE_HEAD), random(rows, 1, ROPE_HEAD), random(rows, 1, ROPE_HEAD)
    first, second = heads.chunk(2, -1)
    return {
        "copy": (2, lambda: out.copy_(x)),
        "rmsnorm": (2, lambda: functional.rms_norm(x, (width,), gain, 1e-5)),
        "layernorm": (2, lambda: functional.layer_norm(x, (width,), gain, shift)),
        "softmax": (2, lambda: x.softmax(-1)),
        "rope": (2, lambda: heads * cos + torch.cat((-second, first), -1) * sin),
        "swiglu": (3, lambda: functional.silu(x) * up),
        "gelu": (2, lambda: functional.gelu(x)),
    }


def memory_lines(report: Json) -> Iterator[Line]:
    shape = metrics(report, "kernels.copy")[0]["params"]
    rows, width = int(shape["rows"]), int(shape["width"])
    roof = 0.0
    for name, (arrays, operation) in eager(rows, width).items():
        ours = metrics(report, "kernels." + name)[0]["value"]
        theirs = arrays * rows * width * 2 / seconds_of(operation) / 1e9
        line = Line(name, f"{ours:.0f} GB/s", f"{theirs:.0f} GB/s", f"{ours / theirs:.2f}x")
        if name == "copy":
            roof = max(ours, theirs)  # a slow copy of ours must not lower the bar
        else:
            line.ratio += f", {ours / roof:.0%} of roof"
            line.target, line.met = "1x, 80% of roof", ours >= theirs and ours >= 0.8 * roof
        yield line


def flash_tflops(heads: int, seq: int, head_dim: int) -> float:
    q, k, v = (random(max(heads // 16, 1), min(heads, 16), seq, head_dim) for _ in range(3))
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        seconds = seconds_of(lambda: functional.scaled_dot_product_attention(q, k, v, is_causal=True))
    return 2 * heads * seq * seq * head_dim / seconds / 1e12


def attention_lines(report: Json) -> Iterator[Line]:
    for metric in metrics(report, "kernels.attention"):
        heads, seq, head_dim = (int(metric["params"][key]) for key in ("heads", "seq", "head_dim"))
        ours, theirs = metric["value"], flash_tflops(heads, seq, head_dim)
        line = Line(
            f"attention {head_dim} x {seq}", f"{ours:.0f} TFLOPS", f"{theirs:.0f} TFLOPS", f"{ours / theirs:.2f}x"
        )
        if (head_dim, seq) == (128, 2048):
            line.target, line.met = "0.5x", ours >= theirs / 2
        yield line


def block_lines(report: Json) -> Iterator[Line]:
    metric = metrics(report, "kernels.block")[0]
    batch, seq, width = (int(metric["params"][key]) for key in ("batch", "seq", "width"))
    layer = torch.nn.TransformerEncoderLayer(width, width // 64, 4 * width, activation="gelu", batch_first=True)
    layer, x = layer.cuda().half().eval(), random(batch, seq, width)
    ours, theirs = metric["value"], batch * seq / seconds_of(as_graph(lambda: layer(x)))
    yield Line(
        "block, against a graph",
        f"{ours / 1e6:.1f} M tokens/s",
        f"{theirs / 1e6:.1f} M tokens/s",
        f"{ours / theirs:.2f}x",
    )


def mhc_graph_microseconds(kind: str, batch: int, channels: int) -> float:
    logits = sum(mhc.LOGITS)
    inputs = [random(batch, mhc.STREAMS, channels).bfloat16(), random(channels).bfloat16(), random(logits).float()]
    if kind == "dynamic":
        inputs.append(random(mhc.STREAMS * channels, logits).bfloat16() / 64)
    replay = as_graph(lambda: mhc.layer(*inputs))
    timing.wake(replay)
    return 1e6 * statistics.median(timing.one_by_one(replay, 30, timing.cache_flush(torch.device("cuda"), False)))


def mhc_lines(report: Json) -> Iterator[Line]:
    """The suite times plain PyTorch itself, at the same shapes. The small shape comes first."""
    for kind, floor in (("static", 10), ("dynamic", 6)):
        pairs = zip(metrics(report, "mhc." + kind), metrics(report, "mhc.torch." + kind), strict=True)
        for i, (ours, theirs) in enumerate(pairs):
            ratio, shape = theirs["value"] / ours["value"], ours["params"]
            name = f"mhc {kind} {shape['batch']} x {shape['channels']}"
            line = Line(name, f"{ours['value']:.1f} us", f"{theirs['value']:.0f} us", f"{ratio:.1f}x")
            if i == 0:
                line.target, line.met = f"{floor}x", ratio >= floor
            yield line
            graph = mhc_graph_microseconds(kind, int(shape["batch"]), int(shape["channels"]))
            yield Line("  against a graph", "", f"{graph:.0f} us", f"{graph / ours['value']:.1f}x")


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    runs = [probe(sys.argv[1], "gemm,kernels") for _ in range(3)]
    report, seconds = runs[-1][0], statistics.median(seconds for _, seconds in runs)
    layers, _ = probe(sys.argv[1], "mhc")
    with torch.inference_mode():
        lines = [*memory_lines(report), *attention_lines(report), *block_lines(report), *mhc_lines(layers)]
    each = "of " + ", ".join(f"{seconds:.2f}" for _, seconds in runs)
    lines.append(Line("gemm and kernels suites", f"{seconds:.2f} s", "", each, "under 3 s", seconds < 3))

    print(f"{report['device']['name']}, PyTorch {torch.__version__}")
    for line in [Line("", "probe", "PyTorch", "ratio", "target"), *lines]:
        verdict = {None: "", True: "met", False: "MISSED"}[line.met]
        print(f"{line.name:26}{line.ours:18}{line.baseline:18}{line.ratio:22}{line.target:17}{verdict}".rstrip())
    return int(any(line.met is False for line in lines))


if __name__ == "__main__":
    sys.exit(main())
