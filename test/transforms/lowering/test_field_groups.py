from support import run, same_in_every_pipeline


def chain(depth):
    """Fills and frees objects of the last class until ids come back, and prints what new ones hold."""
    lines = [
        "package P",
        "native println(string s)",
        "native I2S(int i) returns string",
        "class C0",
        "\tint f0",
    ]
    for i in range(1, depth):
        lines += [f"class C{i} extends C{i - 1}", f"\tint f{i}"]
    lines += [
        "C0 array kept",
        "init",
        "\tvar left = 0",
        "\tfor i = 0 to 400",
        f"\t\tlet c = new C{depth - 1}()",
    ]
    lines += ["\t\tkept[0] = c", *(f"\t\tleft += c.f{i}\n\t\tc.f{i} = 1" for i in range(depth))]
    lines += ["\t\tdestroy kept[0]", *(f"\tkept[{i}] = new C{i}()" for i in range(depth))]
    return "\n".join([*lines, "\tprintln(I2S(left + kept[left].f0))"])


def test_far_fields_are_reset_too():
    assert same_in_every_pipeline(chain(20)).output == "0\n"


def test_code_grows_with_the_depth_and_not_with_its_square():
    short, long = (len(run(chain(depth), "minimal", verify=False).script) for depth in (32, 96))
    assert long < 3.3 * short
    assert "reset_all" not in run(chain(8), "minimal").script
