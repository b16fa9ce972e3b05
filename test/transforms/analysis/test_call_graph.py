"""The order of the call graph, and the frequencies that follow from it."""

import random

from support import module_of

from transforms.analysis.call_graph import CallGraph, components
from transforms.analysis.callbacks import Occasion
from transforms.analysis.frequency import CALLBACK_RUNS, HOT, LOOP_TRIPS, function_frequencies
from wurst_dialect.program import Program

SOURCE = """package Test
@extern native Schedule(code callback)
@extern native Probe() returns bool
@extern native I2S(int i) returns string
function once()
function counted()
function looped()
function guarded()
function leaving()
function failing()
function tick()
interface Node
	function walk()
class Leaf implements Node
	override function walk()
class Branch implements Node
	Node child = new Leaf()
	override function walk()
		child.walk()
init
	once()
	Schedule(function tick)
	for i = 1 to 100
		counted()
	while Probe()
		looped()
		if Probe() and Probe()
			if Probe()
				if Probe()
					if Probe()
						guarded()
		if Probe()
			failing()
			I2S(1 div 0)
		if Probe()
			leaving()
			break
	new Branch().walk()
"""


def test_components_against_reachability():
    for seed in range(200):
        rng = random.Random(seed)
        edges = {node: [other for other in range(8) if rng.random() < 0.18] for node in range(8)}
        reached = {node: {node} for node in edges}
        for _ in edges:
            for node, others in edges.items():
                reached[node] = reached[node].union(*(reached[other] for other in others))
        earlier = set()
        for group in components(edges, edges.get):
            assert set(group) == {other for other in reached[group[0]] if group[0] in reached[other]}
            earlier |= set(group)
            assert reached[group[0]] <= earlier
        assert earlier == set(edges)


def test_a_method_may_recurse_through_an_invoke():
    graph = CallGraph(Program(module_of(SOURCE)))
    assert [group for group in graph.components if graph.is_recursive(group)] == [["Branch_walk"]]
    (method,) = graph.edges["Branch_walk"]
    assert sorted(graph.edges[method]) == ["Branch_walk", "Leaf_walk"]


def test_frequencies():
    found = function_frequencies(CallGraph(Program(module_of(SOURCE))))
    expected = {
        "once": 1,
        "counted": 100,
        "looped": LOOP_TRIPS,
        "guarded": HOT,
        "failing": 0,
        "leaving": 0.25,
    }
    assert {name: found[name] for name in expected} == expected
    assert found["tick"] == CALLBACK_RUNS[Occasion.EVENT]
    assert found["Leaf_walk"] >= HOT


TIMERS = """package T
nativetype timer
@extern native CreateTimer() returns timer
@extern native TimerStart(timer t, real seconds, bool repeats, code callback)
interface Task
    function run()
Task single
function once()
    single.run()
function later(Task task)
    single = task
    TimerStart(CreateTimer(), 1., false, function once)
function byFrame()
function byInit()
function updated()
function checked()
function frame()
    later(() -> byFrame())
interface Entity
    function update()
Entity array all
function loopOver()
    for i = 0 to 9
        all[i].update()
init
    later(() -> byInit())
    all[0] = () -> updated()
    TimerStart(CreateTimer(), 0.03, true, function frame)
    TimerStart(CreateTimer(), 0.03, true, function loopOver)
    TimerStart(CreateTimer(), 1., true, function checked)
"""


def test_frequencies_under_timers():
    found = function_frequencies(CallGraph(Program(module_of(TIMERS))))
    expected = {"frame": 512, "byFrame": 512, "byInit": HOT, "updated": 2048, "checked": 16}
    assert {name: found[name] for name in expected} == expected
