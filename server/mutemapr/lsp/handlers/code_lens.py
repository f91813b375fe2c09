"""textDocument/codeLens: a repair for one test class or method."""

import asyncio

from lsprotocol import types

from mutemapr.java.syntax.declared_tests import declared_tests
from mutemapr.lsp.handlers import repair
from mutemapr.lsp.session import Session


async def code_lens(session: Session, params: types.CodeLensParams) -> list[types.CodeLens]:
    document = session.documents.open.get(params.text_document.uri)
    if not (
        document and document.path and (await session.configuration.settings_for(document.path)).code_lens
    ):
        return []
    return [
        types.CodeLens(
            document.text.range(test.start, test.end),
            types.Command(
                title="Repair until this test passes"
                if "#" in test.name
                else "Repair until these tests pass",
                command=repair.COMMAND,
                arguments=[{"uri": document.uri, "tests": [test.name]}],
            ),
        )
        for test in await asyncio.to_thread(declared_tests, document.text.data)
    ]
