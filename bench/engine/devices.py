"""Checks `--device` before any work starts."""

from bench.core.errors import BenchError, unknown

DEVICES = ("cpu", "cuda")


def check_device(device: str, here: bool = True) -> None:
    if device not in DEVICES:
        raise unknown("device", device, DEVICES)
    if device == "cuda" and here:
        try:
            import torch
        except ImportError:
            raise BenchError("--device cuda needs torch, which is not installed: pip install torch.") from None

        if not torch.cuda.is_available():
            raise BenchError(
                f"--device cuda: torch {torch.__version__} finds no CUDA GPU. Use --device cpu, or "
                "install a CUDA build of torch on a machine with a GPU."
            )
