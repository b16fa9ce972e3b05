"""Which calls the inliner's budget admits."""

from transforms.calls.inlining.budget import MIN_GROWTH, Budget


def test_a_call_must_fit_what_is_left():
    budget = Budget(0, 0, [])
    assert budget.admits(100, MIN_GROWTH)
    budget.spend(1)
    assert not budget.admits(100, MIN_GROWTH)


def test_a_tight_budget_goes_to_the_calls_that_gain_most():
    size = MIN_GROWTH // 3
    best, next_best, worst = 8 * size, 4 * size, 2 * size
    budget = Budget(0, 0, [(best, size), (next_best, size), (worst, size)])
    assert budget.admits(best, size)
    assert not budget.admits(worst, size)
    # What the best call is promised is kept from the next best.
    assert budget.admits(next_best, size)
    assert not budget.admits(2 * next_best, 2 * size)
