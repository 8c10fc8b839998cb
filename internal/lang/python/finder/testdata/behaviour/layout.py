import sys
# Each public function is called with every pair of inputs. note(x) records x and returns it.


def shared_lines(a, b):
    if a == 1: raise ValueError("größe → 空")
    if a == 2: raise KeyError(note(a)) from None
    else: note("é"); b = a
    if a == 3: note(1); raise(ValueError)from(KeyError()); note(2)
    try: 1 // a
    except ZeroDivisionError: note(3); raise
    return b


def is_fine(a, b):
    if a == 1: return False
    if b == 1: return False
    elif b == 2: note(1); return False; note(2)
    for x in (a, b):
	    if x == 3:
		    return True
    return False, "no"


def spread(a, b):
    if (  # one
        (a)  # two ) and
        <  # three
        (b
         + 1)
        and not"#" in """x
        y""".format(a) \
        or a is \
            None
    ):
        raise ValueError(
            "a"  # b
        )
    if(a)and(b):return(a)+b
    return a,(b
              )


def jumps(a, b):
    for x in (0, 1, 2, 3):
        if x == a:  # a comment
            continue
        if (x == b):

            break
        if x == 2: note(x); continue
        note(x)
        if x > b: break
    else:
        note("else")


def generates(a, b):
    if a:
        yield ValueError(b)


async def awaits(a, b):
    async def errors():
        if a:
            yield ValueError(b)

    async def echo(x):
        return note(x)

    if await echo(a) and await echo(b):
        raise ValueError
    return [repr(error) async for error in errors()]


def scopes(a, b):
    class Base:
        def get(self):
            return a

    class Child(Base):
        __hidden = a + b if a else b
        rows = [x * 2 for x in (a, b) if x > 1]

        def get(self):
            self.__hidden += super().get() + 1
            return self.__hidden if super().get() else (lambda y=a or b: y - 1)()

    if (n := note(a)) and (k := n + 1) > 2:
        note(k)
    return Child().get(), Child.rows, f"{a!r:#>{b or 1}}" + "#"


def main(a, b):
    if a == 3:
        return 2
    if a == 2:
        sys.exit(b)
    if a == 1:
        return b
    return 1
