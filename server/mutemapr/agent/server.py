"""The tools. None writes to the user's files, and none takes a path outside the server's folder."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from threading import Event
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import ToolAnnotations
from pydantic import Field

from mutemapr.agent.summary import summary_of
from mutemapr.agent.turns import Turns
from mutemapr.errors import UserError
from mutemapr.repair.request import Request
from mutemapr.repair.session import Progress, RepairSession
from mutemapr.repair.verify.diffs import read_file
from mutemapr.repair.verify.verifier import Verifier

Tests = Annotated[
    tuple[str, ...],
    Field(description="Only these tests' failures count; as Maven's -Dtest, such as CartTest#total."),
]
Answer = dict[str, Any]

_MOST_PATCHES = 10
_INSTRUCTIONS = (
    "Runs the tests of one Java project, far faster than its build does. After an edit, call run_tests. If a "
    "test fails, call explain. Before you call a change done, call verify. No tool changes a file."
)


def server_for(session: RepairSession, allows_external: bool) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(
        "mutemapr", instructions=_INSTRUCTIONS, version=version("mutemapr"), log_level="WARNING"
    )
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=allows_external))
    turns, verifier = Turns(), Verifier(session, trusts_warm_jvms=True, bounds=session.folder)
    usual = Request(verify="affected", allows_external=allows_external, is_one_of_many=True)

    @tool
    async def run_tests(context: Context[Any, Any], tests: Tests = ()) -> Answer:
        """Run the tests that the edits since the last call can affect, and list all that fail."""
        request = replace(usual, tests=tests)
        result = await turns.run(lambda progress, cancel: session.test(request, progress, cancel), context)
        status = {"already-passing": "passed", "not-repaired": "failed" if result.failures else "undecided"}
        return summary_of(result) | {"status": status[result.status]}

    @tool
    async def explain(context: Context[Any, Any], tests: Tests = ()) -> Answer:
        """Say why tests fail: the likeliest lines, with the values that were seen there."""
        request = replace(usual, tests=tests, only_explains=True)
        return summary_of(await turns.run(lambda *ways: session.repair(request, *ways), context))

    @tool
    async def repair(
        context: Context[Any, Any],
        tests: Tests = (),
        timeout: Annotated[float, Field(gt=0, le=3600, description="Seconds of search.")] = 30,
    ) -> Answer:
        """Search for small edits that make the failing tests pass. Trust only those graded likely."""
        request = replace(usual, tests=tests, timeout=timeout, top=3)
        return summary_of(await turns.run(lambda *ways: session.repair(request, *ways), context))

    @tool
    async def verify(
        context: Context[Any, Any],
        patches: Annotated[
            tuple[str, ...], Field(max_length=_MOST_PATCHES, description="Unified diffs.")
        ] = (),
        patch_files: Annotated[
            tuple[str, ...], Field(max_length=_MOST_PATCHES, description="Files that hold one.")
        ] = (),
        tests: Tests = (),
        evidence: Annotated[bool, Field(description="False gives only the verdict, and much sooner.")] = True,
        build: Annotated[bool, Field(description="Have Maven or Gradle give the verdict, slowly.")] = False,
    ) -> Answer:
        """Judge patches that are not applied, or with none the working tree against HEAD.

        Tells whether each compiles, what it fixes and breaks, and whether it weakens a test. The evidence
        adds a grade, other inputs that it treats differently, and the changed lines that no test pins down.
        """

        def work(progress: Progress, cancel: Event) -> Answer:
            diffs = {
                f"patch {number}": each.encode(errors="replace") for number, each in enumerate(patches, 1)
            }
            diffs |= {each: read_file(_inside(session.folder, each)) for each in patch_files}
            request = replace(usual, tests=tests, verify="build" if build else "affected")
            return summary_of(verifier.verify(diffs, request, progress, cancel, evidence))

        return await turns.run(work, context)

    return server


def _inside(folder: Path, name: str) -> Path:
    if not (path := (folder / name).resolve()).is_relative_to(folder):
        raise UserError(f"{name} is outside {folder}, the folder that this server was started for.")
    return path
