"""The `mutemapr` command."""

from mutemapr.cli.answering import AnswersInJson
from mutemapr.cli.doctor import doctor
from mutemapr.cli.explain import explain
from mutemapr.cli.mcp import mcp
from mutemapr.cli.program import PlainHelp, program, run
from mutemapr.cli.repair import repair
from mutemapr.cli.serve import serve
from mutemapr.cli.suggest import suggest
from mutemapr.cli.verify import verify

app = program("Automatic bug fixes for Java, proven against your own tests.")
for tester in (repair, explain, verify):
    app.command(cls=AnswersInJson)(tester)
for command in (suggest, doctor, serve, mcp):
    app.command(cls=PlainHelp)(command)


def main() -> None:
    run(app, "mutemapr")
