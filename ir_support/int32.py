"""The game's integers, which have 32 bits and wrap."""

INT_MIN, INT_MAX = -(2**31), 2**31 - 1


def wrap(number: int) -> int:
    return (number - INT_MIN) % 2**32 + INT_MIN
