import pytest

from mutemapr.project.failure import build_failure


@pytest.mark.parametrize(
    ("log", "cause", "remedy"),
    [
        (
            "[INFO] noise\n[\x1b[1;31mERROR\x1b[m] invalid target release: 21 -> [Help 1]\n[ERROR] noise",
            "invalid target release: 21",
            "--java-home",
        ),
        ("[ERROR] Could not resolve dependencies for x", "Could not resolve dependencies for x", "network"),
        (
            "/p/A.java:3: error: ';' expected\n* What went wrong:\nCompilation failed\n* Try:\nnoise",
            "/p/A.java:3: error: ';' expected",
            "fix the compile errors",
        ),
        ("Boom {0}\n\tat noise.Main", "Boom {0}", "Get `make` to pass"),
        (
            "java.lang.StackOverflowError\n\tat com.sun.tools.javac.comp.Attr\n[ERROR] a warning",
            "The compiler ran out of stack (java.lang.StackOverflowError).",
            "Get `make` to pass",
        ),
        ("", "(it printed nothing)", "Get `make` to pass"),
    ],
)
def test_a_log_becomes_its_cause_and_a_remedy(log, cause, remedy):
    title, shown, advice = str(build_failure("Tool", "make", log)).splitlines()
    assert (title, shown) == ("Tool could not build the project:", f"  {cause}")
    assert remedy in advice
