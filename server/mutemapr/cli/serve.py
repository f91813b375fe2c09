"""mutemapr serve"""

from typing import Annotated

import typer


def serve(
    stdio: Annotated[bool, typer.Option("--stdio", help="Accepted because some editors pass it.")] = False,
) -> None:
    """Run the language server on standard input and output."""
    from mutemapr.lsp.startup import start

    start()
