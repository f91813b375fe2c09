"""Starts the server, in the order that gives the first quick fix soonest."""

import gc
import logging
from typing import TYPE_CHECKING

from mutemapr.children.channel import take_standard_streams
from mutemapr.children.process import Child

if TYPE_CHECKING:
    from mutemapr.lsp.suggestions import Analysis


def start() -> None:
    logging.basicConfig(level=logging.ERROR, format="%(name)s: %(message)s")
    requests, responses = take_standard_streams()
    # Importing pygls takes a second, in which the child loads the model on another core.
    analysis: Analysis = Child("mutemapr.lsp.children.analysis")
    analysis.start()
    gc.disable()
    from mutemapr.lsp.server import run

    gc.freeze()
    gc.enable()
    try:
        run(requests, responses, analysis)
    finally:
        analysis.close(grace=0)
