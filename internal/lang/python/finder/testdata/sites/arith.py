DAY = 24 * 60 * 60
Maybe = int | None


def f(a, b, s):
    x = a + b  # want arith.math
    x = a // b % 2  # want arith.math arith.math
    x = a + 0, a * 1, "a" + b, "%s" % a, [a] * b
    x = a & b  # want arith.bits
    x = a << 2  # want arith.bits
    s.total -= a  # want arith.assign
    while a < b:
        a += 1
    raise ValueError(a + b)
