def f(a, b, s):
    if a and b:  # want logic.true logic.false logic.drop logic.drop logic.swap
        s.go()
    if not a:  # want logic.true logic.not
        raise ValueError
    if not a == b:  # want logic.true logic.false
        s.go()
    if a or b:
        print("only logs")
    while s:  # want logic.false
        s.pop()
    while True:
        if s.done():  # want logic.true
            break
    return all(x for x in s if x)  # want logic.swap logic.true logic.false
