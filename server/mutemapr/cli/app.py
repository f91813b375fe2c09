"""The `mutemapr` command."""

from mutemapr.cli.doctor import doctor
from mutemapr.cli.program import program, run
from mutemapr.cli.repair import repair
from mutemapr.cli.serve import serve
from mutemapr.cli.suggest import suggest

app = program("Automatic bug fixes for Java, proven against your own tests.", repair, suggest, doctor, serve)


def main() -> None:
    run(app, "mutemapr")
