"""How a diagnostic looks."""

from wurst_dialect.attributes import source_location
from wurst_dialect.diagnostics import Diagnostic, SourceFile

SOURCE = SourceFile("a.wurst", "init\n\tlet total = cuont + 1\n")


def test_line_caret_and_notes():
    other = Diagnostic.at((SOURCE, 0), "in this block", severity="note")
    assert Diagnostic.at(
        (SOURCE, 18), "unknown name", "did you mean `count`?", other
    ).render().splitlines() == [
        "a.wurst:2:14: error: unknown name",
        " 2 |     let total = cuont + 1",
        "   |                 ^^^^^",
        "   = did you mean `count`?",
        "a.wurst:1:1: note: in this block",
        " 1 | init",
        "   | ^^^^",
    ]


def test_colour_only_on_request_and_never_from_the_source():
    diagnostic = Diagnostic.at((SourceFile("a.wurst", "x \x1b[2J"), 0), "wrong")
    assert "\x1b" not in diagnostic.render()
    assert "\x1b[1;31merror:" in diagnostic.render(colour=True)


def test_a_long_line_is_cut():
    assert len(Diagnostic.at((SourceFile("a.wurst", "x " * 100_000), 100_000), "wrong").render()) < 1000


def test_the_location_of_an_op_shows_its_line_if_the_file_is_there(tmp_path):
    path = tmp_path / "a.wurst"
    location = source_location(str(path), 2, 6)
    assert Diagnostic.at_location(location, "wrong").render() == f"{path}:2:6: error: wrong"
    path.write_text(SOURCE.text)
    assert "let total" in Diagnostic.at_location(location, "wrong").render()
