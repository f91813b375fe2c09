"""Puts a run's network, tables and model card into one folder."""

from dataclasses import asdict
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from mutemapr.errors import UserError
from mutemapr.model import bundle
from mutemapr_training.corpus.manifest import read_manifest
from mutemapr_training.export.card import Card
from mutemapr_training.export.conversion import convert
from mutemapr_training.network.network import Network
from mutemapr_training.train.run import Run


def write(run: Run, out: Path) -> None:
    try:
        # Half precision halves the copy that is kept for training on. The ONNX files get the same values.
        weights = {name: tensor.half() for name, tensor in load_file(run.best).items()}
    except (OSError, SafetensorError) as error:
        raise UserError(
            f"The run in {run.folder} is not finished. Repeat its `train` command first."
        ) from error
    network = Network(run.configuration.dimensions, run.features.rows)
    network.load_state_dict(weights)
    files = {
        **convert(network),
        bundle.TABLES: bundle.tables_file(run.features, run.prior),
        bundle.WEIGHTS: save(weights),
    }
    bundle.write_bundle(out, files, asdict(run.configuration.dimensions))
    licences = {repository.name: repository.licence for repository in read_manifest()}
    Card(
        configuration=run.name,
        seed=run.seed,
        steps=run.configuration.steps,
        batch_size=run.configuration.batch_size,
        parameters=sum(parameter.numel() for parameter in network.parameters()),
        base=run.base,
        licences={name: licences.get(name, "") for name in run.repositories},
    ).write(out)
