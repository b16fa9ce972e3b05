import pytest
from support import run

from wurst_dialect.diagnostics import CompileError
from wurst_dialect.frontend import compile_program

# The second byte of this GBK character is a backslash.
FOREIGN = ["Größe".encode("cp1252"), "размер".encode("cp1251"), "大小昞".encode("gbk")]


def compiled(path, data):
    path.write_bytes(data)
    return compile_program([path])


@pytest.mark.parametrize("text", FOREIGN)
def test_comments_never_matter(tmp_path, text):
    source = b'package P\nnative println(string s)\n// %s\ninit /* %s*/\n\tprintln("\xc3\xa9") // %s\n'
    assert run(compiled(tmp_path / "P.wurst", source % (text, text, text))).output == "é\n"


@pytest.mark.parametrize("text", FOREIGN)
def test_strings_of_jass_keep_their_bytes(tmp_path, text):
    source = (
        b"native println takes string s returns nothing\n"
        b'function main takes nothing returns nothing\ncall println("%s" + "!")\nendfunction\n'
    )
    seen = run(compiled(tmp_path / "war3map.j", source % text.replace(b"\\", b"\\\\")))
    assert seen.output.encode("utf-8", "surrogateescape") == text + b"!\n"


@pytest.mark.parametrize("line", [b'let s = "a\xf6"', b"let s = 'a\xf6cd'", b"let abcdef\xf6 = 1"])
def test_elsewhere_the_cause_is_named(tmp_path, line):
    with pytest.raises(CompileError, match="2:11: error: byte 0xF6 is not valid UTF-8") as caught:
        compiled(tmp_path / "P.wurst", b"package P\n" + line)
    assert line.replace(b"\xf6", b"?") in str(caught.value).encode()
