from mutemapr.project.assembly import assemble
from mutemapr.project.description import Launch, Module, SourceSet
from mutemapr.repair.workspace.program import Program

ASSERTS = "import static org.assertj.core.api.Assertions.*;\nclass %s {}"


def test_assertions_are_edited_only_where_they_are_the_product(tmp_path):
    def module(name, files, main=(), test=()):
        (folder := tmp_path.resolve() / name).mkdir()
        for each, code in files.items():
            (folder / f"{each}.java").write_text(code % each)
        compiled, tested = (tuple(folder.with_name(each) / "out" for each in own) for own in (main, test))
        sources = SourceSet((folder,), outputs=(folder / "out",), classpath=compiled)
        return Module(name, folder, sources, SourceSet(classpath=tested), Launch(folder))

    modules = [
        module("helpers", {"Asserts": ASSERTS, "Examples": "class %s {}"}),
        module("matchers", {"Matchers": ASSERTS}),
        module("kit", {"Kit": ASSERTS}, main=["matchers"], test=["helpers", "matchers"]),
    ]
    program = Program(assemble(tmp_path, "maven", modules), {}, None)
    assert {each.path.stem for each in program.editable} == {"Examples", "Matchers", "Kit"}
