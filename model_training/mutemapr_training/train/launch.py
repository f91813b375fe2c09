"""Where the loop runs: in this process, in several on this machine, or in those that torchrun started."""

import os
import tempfile
from pathlib import Path

import torch
from lightning.fabric import Fabric
from torch.multiprocessing.spawn import spawn

from mutemapr.errors import UserError
from mutemapr_training.train.loop import Job, fit


def launch(job: Job, processes: int) -> None:
    if processes == 1:
        fit(job, fabric(job))
        return
    if torch.cuda.is_available() and processes > torch.cuda.device_count():
        raise UserError(f"Each process needs a GPU of its own, and there are {torch.cuda.device_count()}.")
    with tempfile.TemporaryDirectory() as folder:
        # The processes meet in a file. The usual TCP store would listen on every interface.
        meeting = (Path(folder) / "meeting").as_uri()
        spawn(_process, (job, processes, meeting), processes)


def fabric(job: Job) -> Fabric:
    local = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    everywhere = int(os.environ.get("WORLD_SIZE", local))
    has_gpu = torch.cuda.is_available()
    torch.set_float32_matmul_precision("high" if has_gpu else "highest")
    # A CPU gains from bfloat16 only with matrix units, and only where the layers are mostly matrix products.
    has_matrix_units = torch.cpu.get_capabilities().get("amx_bf16") and job.run.configuration.dimensions.dense
    is_mixed = torch.cuda.is_bf16_supported() if has_gpu else has_matrix_units
    started = Fabric(
        accelerator="cuda" if has_gpu else "cpu",
        strategy="ddp" if everywhere > 1 else "auto",
        devices=local,
        num_nodes=everywhere // local,
        precision="bf16-mixed" if is_mixed else "32-true",
    )
    started.launch()
    return started


def _process(rank: int, job: Job, processes: int, meeting: str) -> None:
    os.environ.update(LOCAL_RANK=str(rank), LOCAL_WORLD_SIZE=str(processes))
    torch.set_num_threads(max(1, torch.get_num_threads() // processes))
    backend = "nccl" if torch.cuda.is_available() else "gloo"
    torch.distributed.init_process_group(backend, meeting, rank=rank, world_size=processes)
    fit(job, fabric(job))
