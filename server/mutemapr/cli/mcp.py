"""mutemapr mcp"""

from importlib.util import find_spec
from pathlib import Path

from mutemapr.cli import options
from mutemapr.errors import UserError


def mcp(
    project: options.Folder = Path(),
    allow_external: options.AllowExternal = False,
    jobs: options.Jobs = None,
    memory: options.Memory = None,
    model: options.Model = None,
    java_home: options.JavaHome = None,
    build_tool: options.BuildTool = None,
    encoding: options.Encoding = None,
    classpath: options.Classpath = None,
    source_dir: options.SourceDirs = None,
    test_dir: options.TestDirs = None,
) -> None:
    """Serve coding agents over the Model Context Protocol, on stdio."""
    if not find_spec("mcp"):
        raise UserError("This command needs the `mcp` extra: run `pip install '.[mcp]'` in a clone.")
    if not project.is_dir():
        raise UserError(f"{project} is not a folder. Name the folder of the project.")
    from mutemapr.agent.server import server_for
    from mutemapr.repair.session import RepairSession

    described = options.of_project(classpath, source_dir, test_dir, encoding, java_home, build_tool)
    with RepairSession(project, described, model, jobs=jobs, memory_mb=memory) as session:
        server_for(session, allow_external).run()
