"""Comparisons."""


def f(a, b, s, log, c: 1 < 2 = None):
    x = a == b  # want compare.negate
    x = a not in s  # want compare.negate
    x = a is not None  # want compare.negate
    x = a < b  # want compare.negate compare.boundary
    x = 0 <= a < b  # want compare.negate compare.boundary compare.boundary
    x = len(s) > 0  # want compare.negate
    x = a if a < b else b  # want compare.negate
    x = f"{a < b}"
    log.debug("%s", a < b)
    while a < b:  # want compare.boundary
        a += 1


if __name__ == "__main__":
    f()
