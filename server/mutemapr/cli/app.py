"""The `mutemapr` command."""

from mutemapr.cli.answering import AnswersInJson
from mutemapr.cli.doctor import doctor
from mutemapr.cli.explain import explain
from mutemapr.cli.program import program, run
from mutemapr.cli.repair import repair
from mutemapr.cli.serve import serve
from mutemapr.cli.suggest import suggest

app = program("Automatic bug fixes for Java, proven against your own tests.")
app.command(cls=AnswersInJson)(repair)
app.command(cls=AnswersInJson)(explain)
for command in (suggest, doctor, serve):
    app.command()(command)


def main() -> None:
    run(app, "mutemapr")
