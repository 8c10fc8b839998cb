"""Guards of every kind, with stand-ins for the frameworks. Each public function is called with pairs of inputs."""
import html


class HTTPException(Exception):
    pass


class _Rows:
    def filter(self, *conditions, **named):
        return note((conditions, named))

    where = find = execute = filter
    user_id = 1


Column = _Rows().filter
redirect = abort = note


def _load(key):
    if not key:
        raise HTTPException(404)
    return key, key


async def _check_size(size):
    if size == 2:
        raise ValueError(size)


async def statements(a, b):
    is_admin = a
    if not is_admin:
        return redirect("/login")
    await _check_size(note(a + 1))
    x, y = _load(b)
    return x or abort(404), y


def fallthrough(a, b):
    send_error = note
    if a:
        send_error(403)
        return
    note(b)


def is_allowed(a, b):
    if a == 3:
        return True
    return note(a) == 1 and not (b == 2 or b == 0)


def valid_scan(a, b):
    for item in (a, b, 1):
        unsafe = item == 3
        if unsafe:
            continue
        if item == 1:
            return True
        elif item == 2:
            note(item)
        else:
            break
        note(0)
    return False


def _nonzero(view):
    def wrapper(a, b):
        if not a:
            raise HTTPException(403)
        return view(a, b)

    return wrapper


def _with_user(view):
    def wrapper(*args):
        if args[0] == 1:
            return "no", 401
        return view("ann", *args)

    return wrapper


def decorated(a, b):
    @_nonzero
    @_with_user
    def view(user, a, b):
        return user, b

    return view(a, b)


def listed(a, b):
    class LoginRequiredMixin:
        pass

    class View(LoginRequiredMixin, _Rows):
        permission_classes = (a, b)
        decorators = [_nonzero]

    return len(View.__mro__), View.permission_classes, len(View.decorators), _nonzero(max)(a, 1)


def _caller(name):
    if not name:
        raise HTTPException(401)
    return name


def dependency(a, b):
    Depends = lambda guard: guard

    def route(name=Depends(_caller)):
        return name(name=a), {_caller: "overridden"}[name]

    return route()


def scopes(a, b):
    rows = _Rows()
    rows.filter(owner=(a), title=b)
    rows.where(_Rows.user_id == a, b)
    rows.find({"title": a, "owner": b == 1})
    rows.execute("""SELECT * FROM notes
        WHERE user_id = ?""")
    return [owner for owner in (1, 2) if owner == a]


def constraints(a, b):
    return Column(a, unique=True, max_length=3 + 1, validators=[a, b == 1,])


def sanitisers(a, b):
    headers, text = {"Cookie": a}, "<" * (b == 1)
    del headers["Cookie"]
    return headers, html.escape(text), f"{html.escape(text)}!"


def admissions(a, b):
    check_password = note
    if b != 3 and check_password(a):
        note("in")
    if note(a) == 1 and not b == 2:
        return "served"
    return "no", 403


def last_refusal(a, b):
    if note(a) == 1:
        note(b)
        return "served"
    raise HTTPException(403)


def last_branch(a, b):
    if a == 1:
        return "no", 403
    elif b == 1:
        return "no", 404
    else:
        note(a)
        return b


def _owned(name):
    if name == 2:
        raise HTTPException(403)
    return name


def checked_value(a, b):
    b = _owned(a)
    allow = False
    if b == 1:
        allow = a == b
    return note(b) if allow else None


def first_decorator(a, b):
    @_with_user
    def view(user, a, b):
        return user, b

    return view(a, b)


def writable(a, b):
    class Meta:
        extra_kwargs = {"pin": {"read_only": True}}
        read_only_fields = ["owner", "paid"]

    return Meta.read_only_fields, Meta.extra_kwargs


def _get_or_raise(key):
    if key == 1:
        raise LookupError(key)
    return key


def demanded(a, b):
    found: int = _get_or_raise(note(a))
    note(found)
    return _get_or_raise(b)


def _give_up(status):
    note(status)
    note(0)
    raise ValueError(status)


def reasons(a, b):
    is_banned = note
    if is_banned(a) or b == 2:
        _give_up(403)
    return b


def standing(a, b):
    class User:
        is_active, is_staff = a, b

    admitted = lambda user: user.is_active and user.is_staff
    return admitted(User)


def foreign_dependency(a, b):
    def Depends(guard):
        return guard

    def route(name=Depends(_Library.current_user)):
        return name(name=a)

    return route()


class _Library:
    current_user = staticmethod(_caller)


def collected(a, b):
    class Rows:
        exclude = all = lambda self, **named: note(named)

    Note = _Rows
    filters = {"title": a}
    filters["owner"] = b
    return [Note.user_id == a], filters, Rows().exclude(hidden=True)


def protections(a, b):
    add_perm, headers, forbidden = lambda name, rule: rule, {}, ["a", "b"]
    headers["X-Frame-Options"] = a
    return headers, forbidden, add_perm("edit", (a == 1) & (b == 1))


def gives_up(a, b):
    for each in (a, b):
        if each == 2 or note(each) == 1:
            continue
        error = note(each)
        if error:
            note(error)
        else:
            a = note(b)
    return a if a != b else None
