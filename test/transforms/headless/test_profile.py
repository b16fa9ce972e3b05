"""`wurst-lua profile`: its counts against Lua's own, and its two reports."""

from html.parser import HTMLParser

import pytest
from lupa.lua53 import LuaRuntime
from support import module_of, passes_of, run

from tools.wurst_lua.main import main
from transforms.headless.play import stages
from transforms.headless.profile import Function, Profile, ProfiledSession
from transforms.pass_manager import PassManager
from transforms.pipelines import with_lowering

MARKUP = '</code></script><script>alert("$title")</script>'
SOURCE = """package T
@extern native S2I(string s) returns int
@extern native GetRandomInt(int low, int high) returns int
nativetype timer
@extern native CreateTimer() returns timer
@extern native TimerStart(timer t, real seconds, bool repeats, code action)
class Shot
    int power
    construct(int power)
        this.power = power
Shot array shots
int total
function mix(int a, int b) returns int
    return (a * 31 + b) mod 1009
@noinline function heavy(int n) returns int
    var sum = n
    for i = 1 to S2I("9")
        sum = mix(sum, i) // MARKUP
    return sum
@noinline function forward(int n) returns int
    return heavy(n + 1)
function tick()
    shots[total mod 7] = new Shot(total)
    total = forward(total) + GetRandomInt(0, 0) + shots[0].power
init
    for i = 1 to ROUNDS
        tick()
    TimerStart(CreateTimer(), 0.001, true, function tick)
""".replace("MARKUP", MARKUP)


def profile_of(rounds, pipeline="release", seconds=0.0):
    module = module_of(SOURCE.replace("ROUNDS", str(rounds)))
    session = ProfiledSession(module, PassManager(with_lowering(passes_of(pipeline))), 10**8)
    assert not any(stages(session, seconds))
    return Profile(session)


def instructions_of(script):
    """Counted one by one, by a hook that shares nothing with the profiler."""
    return LuaRuntime().eval("""function(script)
      S2I, GetRandomInt, CreateTimer, TimerStart = math.tointeger, math.min, os.time, type
      local count, chunk = 0, load(script, "=script")
      debug.sethook(function()
        if debug.getinfo(2, "S").source == "=script" then count = count + 1 end
      end, "", 1)
      chunk(); config(); main()
      debug.sethook()
      return count
    end""")(script)


@pytest.mark.parametrize("rounds", [20, 1500])
def test_instructions_are_those_of_the_shipped_script(rounds):
    shipped = instructions_of(run(SOURCE.replace("ROUNDS", str(rounds))).script)
    assert profile_of(rounds).instructions == pytest.approx(shipped, rel=0.03)


def test_short_callbacks_are_sampled_too():
    in_a_loop, on_a_timer = (
        profile.functions[Function("mix", "input.wurst")].instructions
        for profile in (profile_of(2000), profile_of(0, seconds=2.0005))
    )
    assert on_a_timer == pytest.approx(in_a_loop, rel=0.05)


@pytest.mark.parametrize("pipeline", ["minimal", "release"])
def test_calls_natives_and_allocations(pipeline):
    profile = profile_of(50, pipeline)
    assert profile.natives["GetRandomInt"] == 50
    assert [(site.subject, site.place.line, count) for site, count, _ in profile.allocations] == [
        ("Shot", 23, 50)
    ]
    tick = profile.functions[Function("tick", "input.wurst")]
    assert (tick.native_calls, tick.allocations) == (50, 50)
    node = profile.flame
    for name in ("T.init", "tick", "forward", "heavy", "mix"):
        node = node.callees[Function(name, "input.wurst")]
    assert node.instructions >= 50 * 9 * 3


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert not {"src", "href"} & dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def test_the_reports(tmp_path, capsys):
    source, report = tmp_path / "a&b.wurst", tmp_path / "report.html"
    source.write_text(SOURCE.replace("ROUNDS", "50"))
    assert main(["profile", str(source), "--html", str(report)]) == 0
    out, err = capsys.readouterr()
    assert "it is marked @noinline" in out and "a&b.wurst:14" in out
    assert "--seconds" in err
    page = Page(report.read_text(encoding="utf-8"))
    assert page.tags.count("script") == 1
    for text in (MARKUP, "a&b.wurst", "function heavy(n)", "heavy is not inlined: it is marked @noinline"):
        assert text in page.text
    assert "count_allocation(" not in page.text


def test_a_page_never_replaces_a_source_file(tmp_path):
    source = tmp_path / "a.wurst"
    source.write_text(SOURCE)
    assert main(["profile", str(source), "--html", str(source)]) == 2
    assert source.read_text() == SOURCE
