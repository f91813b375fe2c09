"""mutemapr serve"""

import logging
from typing import Annotated

import typer


def serve(
    stdio: Annotated[bool, typer.Option("--stdio", help="Accepted because some editors pass it.")] = False,
) -> None:
    """Run the language server on standard input and output."""
    from mutemapr.lsp.channel import take_standard_streams
    from mutemapr.lsp.server import run

    logging.basicConfig(level=logging.ERROR, format="%(name)s: %(message)s")
    run(*take_standard_streams())
