"""What the server tells the user: warnings, lines in the log, and progress."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from mutemapr.children.channel import Report


def log(server: LanguageServer, message: str) -> None:
    server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))


def warn(server: LanguageServer, message: str) -> None:
    shown = f"MuTemAPR: {_without_links(message)}"
    server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, shown))


@asynccontextmanager
async def progress(
    server: LanguageServer, title: str, token: types.ProgressToken | None = None, *, cancellable: bool = False
) -> AsyncIterator[Report]:
    """Gives a function to report with, from any thread. Cancelling the progress cancels the current task."""
    bar = server.work_done_progress
    if token is None:
        if not get_capability(server.client_capabilities, "window.work_done_progress"):
            yield lambda _message: None
            return
        token = str(uuid.uuid4())
        await bar.create_async(token)

    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    bar.begin(token, types.WorkDoneProgressBegin(title=f"MuTemAPR: {title}", cancellable=cancellable))
    if cancellable and task:
        bar.tokens[token].add_done_callback(lambda _: task.cancel())

    def send(message: str) -> None:
        if token in bar.tokens:
            bar.report(token, types.WorkDoneProgressReport(message=_without_links(message)))

    def report(message: str) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(send, message)

    try:
        yield report
    finally:
        bar.end(token, types.WorkDoneProgressEnd())


def _without_links(message: str) -> str:
    """VS Code turns `[text](command:...)` in a notification into a link, even if a build wrote it."""
    return message.replace("](", "]\u200b(")
