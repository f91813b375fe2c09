"""The JDK's signatures, stored in a data set so that its users need no JDK."""

from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.jvm.signatures import library_sources
from mutemapr_training.corpus import dataset


def store_jdk(out: Path) -> None:
    if (out / dataset.LIBRARY).exists():
        return
    stubs = {
        name: stub for source in library_sources() for name in source.names() if (stub := source.find(name))
    }
    if not stubs:
        raise UserError(
            "Mining needs a JDK, whose signatures go into the data set. Install one or set JAVA_HOME."
        )
    dataset.write_library(out, stubs)
