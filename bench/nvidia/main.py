"""Proves matrix on a real NVIDIA GPU, each figure beside its baseline in the same run.

Run it with a Python 3.12 venv that has PyTorch for CUDA 13, on a host with podman.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

from host import Host, Json, library_mounts, python_mounts

IMAGES = 32
# The spread of 32 readings is itself uncertain by a fifth, and a sweep is cheap to repeat.
SWEEPS = 3


def target(text: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {text}", flush=True)
    return met


def readings(run: Json, name: str) -> list[float]:
    return [m["value"] for result in run["results"] for m in result["metrics"] if m["name"] == name]


def spread(values: list[float]) -> float:
    """The interquartile range, as a share of the median."""
    low, middle, high = quantiles(values, n=4)
    return (high - low) / middle


def spread_ratios(ours: list[float], theirs: list[float]) -> tuple[float, float]:
    """The 90% bootstrap interval of one spread over the other. With 32 readings it is wide."""
    draw = random.Random(0).choices
    ratios = [spread(draw(ours, k=len(ours))) / max(spread(draw(theirs, k=len(theirs))), 1e-9) for _ in range(2000)]
    low, *_, high = quantiles(ratios, n=20)
    return low, high


def describe(values: list[float]) -> str:
    return f"median {median(values):.1f} TFLOPS, {min(values):.1f} to {max(values):.1f}, spread {spread(values):.3%}"


def anonymous(run: Json, host: Host) -> str:
    """The run as text, without what names this machine."""
    for each in run["hosts"]:
        each["id"] = "gpu-host"
        for gpu in each["gpus"]:
            gpu.pop("uuid", None)
    for result in run["results"]:
        result["host"] = "gpu-host"
    text = json.dumps(run, indent=2, ensure_ascii=False) + "\n"
    text = re.sub(r"-v \S+/(\S+:/\.matrix/driver/)", r"-v /path/to/driver/\1", text)
    return (
        text.replace(sys.prefix + "/", "/path/to/venv/")
        .replace(sys.prefix + ":", "/path/to/venv:")
        .replace(str(host.matrix.parent), "/path/to/bin")
    )


def verdicts(host: Host, options: argparse.Namespace) -> bool:
    """Sweeps real containers to each status, and keeps the run."""
    good, bare, ptx, hidden = host.build(
        {"pytorch": [], "no-python": [], "ptx-only": ["CUDA_FORCE_PTX_JIT=1"], "gpu-hidden": ["CUDA_VISIBLE_DEVICES="]}
    )
    python = python_mounts()
    suites = ["gemm", "kernels", "torch", "dtypes", "mhc", "models", "mlstm", "libraries"]
    images = [
        {"image": good, "name": "pytorch", "mounts": python, "suites": suites, "note": "PyTorch's own CUDA wheels"},
        {
            "image": bare,
            "name": "no-python",
            "mounts": library_mounts(),
            "expect": "NO_PY312",
            "note": "The CUDA libraries alone",
        },
        # Told to ignore prebuilt code, the driver would spend minutes compiling cuBLAS for the gemm suite.
        {
            "image": ptx,
            "name": "ptx-only",
            "mounts": python,
            "suites": ["torch"],
            "expect": "INVALID_FUNC",
            "note": "Ignores its prebuilt kernels",
        },
        {
            "image": hidden,
            "name": "gpu-hidden",
            "mounts": python,
            "expect": "FAIL",
            "note": "Hides the GPU from itself",
        },
    ]
    run, seconds = host.call("run", {"images": images})
    options.run.write_text(anonymous(run, host))
    print(f"{run['hosts'][0]['gpus'][0]['name']}: {len(images)} images in {seconds:.1f} s, saved to {options.run}")
    met = [
        target(f"{r['name']}: {r['status']} {r['cause']} {r['flags']}", r["status"] == r["expected"])
        for r in run["results"]
    ]
    return all(met)


def gemm(host: Host, _: argparse.Namespace) -> bool:
    """A gemm-only cell beside the shell loop's one image, in turns."""
    image = host.build({"pytorch": []})
    config = {"defaults": {"mounts": python_mounts(), "suites": ["gemm"]}, "images": image}
    ours, theirs, cell, command, loop = (list[float]() for _ in range(5))
    for _turn in range(3):
        reading, took = host.loop(image)
        run, seconds = host.call("run", config)
        theirs, loop = theirs + reading, loop + took
        ours, cell, command = ours + readings(run, "gemm"), [*cell, run["results"][0]["seconds"]], [*command, seconds]
    ratio, share = median(ours) / median(theirs), median(cell) / median(loop)
    print(f"gemm: {describe(ours)}\ntorch.matmul: {describe(theirs)}")
    print(f"the loop: {median(loop):.2f} s; the cell: {median(cell):.2f} s; all of matrix run: {median(command):.2f} s")
    return all(
        [
            target(f"gemm reads {ratio:.3f}x torch.matmul (at least 0.98)", ratio >= 0.98),
            target(f"a gemm-only cell takes {share:.2f} of the loop's time (at most 0.25)", share <= 0.25),
        ]
    )


def sweep(host: Host, options: argparse.Namespace) -> bool:
    """The same work on many images: the sweep beside the shell loop."""
    images = host.build({f"i{n}": [] for n in range(IMAGES)})
    everything = {"defaults": {"mounts": python_mounts()}, "images": images}
    same_work = {
        "defaults": {"mounts": python_mounts(), "suites": ["torch"], "torch": {"only": "gemm"}},
        "images": images,
    }
    host.loop(images[:1])  # so that neither side pays for a cold page cache
    alone, times = host.loop(images[: options.loop_images])
    loop = sum(times) * IMAGES / len(times)
    print(f"shell loop over {len(times)} images: {sum(times):.1f} s; {describe(alone)}", flush=True)

    def measure(name: str, config: Json, *flags: str) -> tuple[list[float], float]:
        run, seconds = host.call("run", config, *flags)
        values = readings(run, "torch.gemm")
        flagged = sorted({flag for result in run["results"] for flag in result["flags"]})
        speed = f"{seconds:.1f} s, {loop / seconds:.1f}x"
        print(f"{name}: {speed}; {run['summary']['PASS']} PASS; {describe(values)} {flagged}", flush=True)
        return values, seconds

    sweeps = [measure("sweep", same_work) for _ in range(SWEEPS)]
    seconds = median(took for _, took in sweeps)
    each = [values for values, _ in sweeps]
    together = sorted(each, key=spread)[SWEEPS // 2]
    for jobs in options.jobs:
        measure(f"sweep, --jobs {jobs}", same_work, f"--jobs={jobs}")
    if not options.targets_only:
        measure("sweep, APU mode", same_work, "--apu")
        measure("sweep, default suites", everything)
    (host.work / "readings.json").write_text(json.dumps({"loop": alone, "sweeps": each}))
    gap = max((median(values) / median(alone) - 1 for values in each), key=abs)
    low, high = spread_ratios(together, alone)
    return all(
        [
            target(
                f"the median sweep is {loop / seconds:.1f}x as fast as the loop (at least 6)",
                all(len(values) == IMAGES for values in each) and loop / seconds >= 6,
            ),
            target(f"the median readings are at most {gap:+.2%} from those taken alone (within 2%)", abs(gap) <= 0.02),
            target(
                f"the median spread is {spread(together):.3%} against {spread(alone):.3%} (no wider);"
                f" their ratio lies between {low:.2f} and {high:.2f}",
                spread(together) <= spread(alone),
            ),
        ]
    )


def kernelbench(host: Host, options: argparse.Namespace) -> bool:
    """Our KernelBench problems, or those of --problems, through a container."""
    settings = {"problems": str(options.problems.resolve())} if options.problems else {}
    defaults = {"mounts": python_mounts(), "suites": ["gemm", "kernelbench"], "kernelbench": settings}
    run, seconds = host.call("run", {"defaults": defaults, "images": host.build({"pytorch": []})})
    failed = [stage["name"] for stage in run["results"][0]["stages"] if stage["outcome"] != "ok"]
    eager, compiled = readings(run, "kernelbench.eager"), readings(run, "kernelbench.compiled")
    return target(
        f"{len(eager)} problems timed eager and {len(compiled)} compiled in {seconds:.0f} s; not ok: {failed}",
        bool(eager) and not failed,
    )


PARTS: dict[str, Callable[[Host, argparse.Namespace], bool]] = {
    "verdicts": verdicts,
    "gemm": gemm,
    "sweep": sweep,
    "kernelbench": kernelbench,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--matrix", type=Path, default=Path("bin/matrix"))
    parser.add_argument("--run", type=Path, default=Path("nvidia-run.json"), help="where the verdicts' run is saved")
    parser.add_argument("--work", type=Path, help="a folder to keep matrix's own output in")
    parser.add_argument("--problems", type=Path, help="a folder of KernelBench problems")
    parser.add_argument("--targets-only", action="store_true", help="leave out the APU mode and the default suites")
    parser.add_argument("--jobs", type=int, nargs="*", default=[], help="more values of --jobs to time")
    parser.add_argument(
        "--loop-images", type=int, default=IMAGES, help="time the loop on fewer images and scale up, while tuning"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        host = Host(options.matrix, options.work or Path(scratch))
        try:
            met = [PARTS[part](host, options) for part in options.parts]
        finally:
            host.remove_images()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
