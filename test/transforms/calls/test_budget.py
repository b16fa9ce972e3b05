"""The inliner's budget grows with a program that is mostly hot, and with no other."""

import pytest

from transforms.calls.inlining.budget import Budget

HOT_CALL, WARM_CALL = (2000.0, 10.0), (200.0, 10.0)


@pytest.mark.parametrize(
    ("hot_calls", "percent", "admitted"), [(3000, 10, True), (600, 10, False), (3000, 0, False)]
)
def test_warm_calls(hot_calls, percent, admitted):
    budget = Budget(50_000, percent, [HOT_CALL] * hot_calls + [WARM_CALL] * 1000)
    assert budget.admits(*HOT_CALL)
    assert budget.admits(*WARM_CALL) == admitted
