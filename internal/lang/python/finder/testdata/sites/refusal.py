"""raise ValueError("only text")"""
import sys
from os import _exit as leave
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    raise ImportError


def raising(x):
    assert x, "why"  # want refusal.assert
    try:
        int(x)
    except TypeError:
        raise  # want refusal.raise
    if x: raise NotImplementedError  # want refusal.raise
    raise ValueError(  # want refusal.raise
        x
    )


class Base:
    def stub(self):
        """To be overridden."""
        raise NotImplementedError

    def __next__(self):
        raise StopIteration

    def _fail(self, why):
        self.errors.append(why)

    def reject(self, why):
        print(why)
        raise ValueError(why)  # want refusal.raise

    def run(self, x):
        if x:
            self._fail("a")  # want refusal.call
        if x > 1:
            return self.reject("b")  # want refusal.call
        _require(x < 9, "c")  # want refusal.call
        _require(why="d", ok=x)  # want refusal.call


def _require(ok, why):
    if not ok:
        raise ValueError(why)


def _escapes(why):
    raise ValueError(why)  # want refusal.raise


HANDLERS = [_escapes]


def collecting(form, failures, notes, errors, out):
    failures.append("a")  # want refusal.collect
    failures += ["b"]  # want refusal.collect
    errors["name"] = "c"  # want refusal.collect
    errors["name"] = []
    errors.setdefault("k", []).append("d")  # want refusal.collect
    form.add_error("name", "e")  # want refusal.collect
    out.append(ValueError("f"))  # want refusal.collect
    notes.append("g")
    yield KeyError("h")  # want refusal.collect
    yield notes


def exiting(parser, code):
    sys.exit()
    sys.exit(0)
    sys.exit(2)  # want refusal.abort
    code or sys.exit(2)  # want refusal.abort
    code and sys.exit(0)
    sys.exit("no")  # want refusal.abort
    sys.exit(code)  # want refusal.abort
    leave(1)  # want refusal.abort
    parser.error("no")  # want refusal.abort
    raise SystemExit(0)


def run(failures):
    if not failures:
        return 0
    return 1 if failures else 0  # want refusal.abort


def main(args):
    if not args:
        return 2  # want refusal.abort
    return run(args)


def count(args):
    if args:
        return 1


def is_valid(x):
    ok = True
    if not x:
        return False  # want refusal.deny
    if x > 3:
        ok = False  # want refusal.deny
    return ok


def verify(x):
    if x:
        return True, ""
    return False, "no"  # want refusal.deny


def is_never():
    return False


def less(a):
    if a:
        return False


def check(x):
    if x:
        return ["too big"]  # want refusal.return
    if not x:
        return None, ValueError(x)  # want refusal.return
    return []


def view(x):
    if x == 1:
        abort(403)  # want refusal.http
    if x == 2:
        return {"error": "no"}, 400  # want refusal.http
    if x == 3:
        return HttpResponseForbidden()  # want refusal.http
    if x == 4:
        return JSONResponse({}, status_code=status.HTTP_404_NOT_FOUND)  # want refusal.http
    return "fine", 200


if __name__ == "__main__":
    sys.exit(main(sys.argv))
