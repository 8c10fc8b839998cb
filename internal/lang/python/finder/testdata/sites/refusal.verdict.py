import hmac
import html
import os


def can_edit(user, doc):
    if user.is_superuser:
        return True  # want refusal.shortcut
    return user and user.is_active and doc.owner == user  # want refusal.verdict refusal.verdict


def can_delete(user, doc):
    return can_edit(user, doc)


def is_safe(name):
    return not (name.startswith("_") or "/" in name)  # want refusal.verdict refusal.verdict


def is_expired(token, now):
    return token.end < now  # want refusal.verdict


def is_empty(items):
    return len(items) == 0


def same(a, b):
    return hmac.compare_digest(a, b)  # want refusal.verdict


def authenticate(user):
    if user is None:
        return None
    if not user.known:
        return None  # want refusal.verdict
    return user


def allows(rules):
    if rules:
        return True
    return False  # want refusal.deny


def unpack(members, root, headers, url):
    for member in members:
        if not member.size:
            continue
        if ".." in member.name:
            continue  # want refusal.skip
        open(os.path.basename(member.name))  # want refusal.sanitiser
    if url.host == root.host:  # want refusal.skip
        headers["Authorization"] = root.token
    del headers["Cookie"]  # want refusal.sanitiser
    del headers["Accept"]
    return [key for key in headers if key != "Cookie"]  # want refusal.skip


def target(url, back):
    if not is_safe(url):  # want refusal.sanitiser
        url = "/"
    if is_safe(back):  # want refusal.sanitiser
        return back
    return url if is_safe(url) else "/"  # want refusal.sanitiser


def title(path):
    print(html.escape(path))
    return os.path.basename(path), f"<b>{html.escape(path)}</b>"  # want refusal.sanitiser


def log_in(request, user, key):
    if user and check_password_hash(user.password, request.password):  # want refusal.verdict
        start(user)
    if key in KNOWN_CLAIMS:
        start(key)
    if user.is_admin:
        print(user)
    found = verify_token(key)
    if found is not None:  # want refusal.verdict
        start(user)
    if user.has_perm("sell"):
        start(user)
    else:
        abort(403)  # want refusal.http
    return page()


def create(request, form, shop):
    if shop and form.validate() and shop.is_open:  # want refusal.verdict refusal.verdict
        if request.name == shop.name:  # want refusal.verdict
            return form.save()
    return form.errors, 400  # want refusal.http refusal.statement


def show(key):
    note = load(key)
    if note:
        return note
    abort(404)  # want refusal.http


def rename(form):
    if form.validate():  # want refusal.verdict
        form.save()
    else:
        abort(400)  # want refusal.http


def width(text):
    if text.isdigit():
        return int(text)
    raise ValueError(text)  # want refusal.raise


def log_in_again(request, project):
    if session.get(project.id):
        return redirect("/bills")  # want refusal.shortcut
    if session.get(Project, 1):
        return project
    if check_password_hash(project.password, request.password):  # want refusal.verdict
        start(project)


def welcome(user):
    if user.is_authenticated:
        return redirect("/bills")
    return page()


def go_back(url, origin):
    allow_empty = False
    allow = False  # want refusal.verdict
    if url.host:
        allow = url.host == origin  # want refusal.verdict
    if allow or allow_empty:
        go(url)
    if url.host in TRUSTED_HOSTS:  # want refusal.verdict
        go(url)


def links(text, url):
    if not text:
        return []
    if len(text) > MAX_LENGTH:
        return []  # want refusal.verdict
    if url.scheme not in ("http", "https"):
        return ""  # want refusal.verdict
    return text.split()


def shorten(text, size):
    if size > MAX_SIZE:  # want refusal.sanitiser
        size = MAX_SIZE
    size = min(size, len(text))
    size = min(size, MAX_SIZE)  # want refusal.sanitiser
    text = re.sub(r"[^\w]", "", text)  # want refusal.sanitiser
    text = re.sub(r"\s+", " ", text)
    text = text.replace('"', "&quot;")  # want refusal.sanitiser
    return text[:MAX_LENGTH], text[:size]  # want refusal.sanitiser


class Shops:
    def rename(self, actor):
        return actor.is_owner  # want refusal.verdict

    def title(self, actor):
        return actor.name

    def serializer(self, user):
        if not user.is_staff:  # want refusal.verdict
            return Brief
        return Full


active = test(lambda user: user.is_active)  # want refusal.verdict
ordered = sorted(users, key=lambda user: user.is_active)


def entry_for(user, entry):
    if (
        not entry
        or entry.user_id != user.id  # want refusal.verdict
        or user.suspended_at is not None  # want refusal.verdict
    ):
        return None  # want refusal.verdict
    return entry


def short_name(text):
    if len(text) > 255:
        return ""  # want refusal.verdict
    if len(text) > 2:  # want refusal.verdict
        return ""
    return text


def can_reply(topic, user):
    result = topic.open and not topic.full  # want refusal.verdict refusal.verdict
    result &= rights.ask(user, "reply")  # want refusal.verdict
    return result


def can_pin(forum, user):
    return rights.ask(user, "pin")  # want refusal.verdict
