import hmac
import html


def signed_in(view):
    def wrapper(user, *args):
        if not user:
            raise PermissionError  # want:caught
        return view(user, *args)

    return wrapper


@signed_in  # want:caught
def titles(user, db):
    rows = db.execute("SELECT title FROM notes WHERE owner = ?", (user,))  # want:survived
    return [html.escape(title) for (title,) in rows]  # want:caught


@signed_in  # want:survived
def count(user, db):
    row = db.execute("SELECT count(*) FROM notes").fetchone()
    assert row is not None  # want:none
    return row[0]


def verify(given, expected):
    return hmac.compare_digest(given, expected)  # want:unfired
