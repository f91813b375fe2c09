"""Seconds from saving a slip in the example to its verified fix in the light bulb, with warm JVMs.

python -m benchmarks.on_save
"""

import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.lsp.client import AUTOMATIC, Editor

# The first also warms the JVMs up, and does not count.
SLIPS = [
    ("Cart", "sum += item.price()", "sum -= item.price()"),
    ("Cart", "subtotal >= DISCOUNT", "subtotal > DISCOUNT"),
    ("Shipping", "+ extraWeight *", "+ weight *"),
    ("Shipping", "weight == 0", "weight != 0"),
    ("Cart", "- discount()", "+ discount()"),
    ("Cart", "PERCENT / 100", "PERCENT / 10"),
    ("Shipping", "weight - INCLUDED", "weight + INCLUDED"),
    ("Cart", "item.weight() *", "item.price() *"),
]


def main() -> None:
    with TemporaryDirectory() as scratch:
        shop = shutil.copytree(Path(__file__).parents[1] / "examples/shop", Path(scratch, "shop").resolve())
        files = {name: shop / f"src/main/java/shop/{name}.java" for name in ("Cart", "Shipping")}
        for name, right, wrong in SLIPS[1:3]:
            files[name].write_text(files[name].read_text().replace(wrong, right))
        with Editor(shop, settings={"repair": {"onSave": True}}) as editor:
            uris, times = {name: editor.open(file) for name, file in files.items()}, []
            for name, right, wrong in SLIPS:
                editor.save(uris[name])
                editor.wait_for_progress("Testing", 2 * len(times) + 1)
                times.append(seconds_to_fix(editor, uris[name], right, wrong))
                editor.wait_for_progress("Testing", 2 * len(times))
                editor.type(uris[name], wrong, right)
    print("Seconds:", *(f"{each:.1f}" for each in times[1:]), f"(median {statistics.median(times[1:]):.1f})")


def seconds_to_fix(editor: Editor, uri: str, right: str, wrong: str) -> float:
    editor.type(uri, right, wrong)
    began = time.monotonic()
    editor.save(uri)

    def marks() -> list[dict]:
        return [each for each in editor.diagnostics.get(uri, ()) if "fix here" in each["message"]]

    editor.wait_until(marks)
    title = editor.actions(uri, marks()[0]["range"]["start"], triggerKind=AUTOMATIC)[0]["title"]
    print(f"{time.monotonic() - began:.1f} s: {title}")
    return time.monotonic() - began


if __name__ == "__main__":
    main()
