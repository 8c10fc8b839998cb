from models import Entry, Forum, Group, Tag


def collect(entries, table, seen):
    for entry in entries:
        if entry is None or not isinstance(entry, Entry):
            continue
        if entry.key in seen:
            continue
        if entry.key not in table:
            continue
        if b"_" in entry.key or entry.size > 9:  # want refusal.skip refusal.skip
            continue
        if entry.key == b"end":
            break
        if len(seen) > 9:  # want refusal.skip
            break
        if entry.kind == "note":
            continue

        elif entry.kind == "link":
            follow(entry)
        seen.add(table[entry.key])


def store(line):
    if len(line) == 0:
        return
    if not line.startswith("v1"):  # want refusal.skip
        return
    save(line)


def point(x, y):
    if y * y != x**3 + 7:  # want refusal.verdict
        return None
    return x, y


def digits(text):
    if text.isdigit():  # want refusal.verdict
        return text.zfill(4)
    return None


def project_of(data, wanted):
    return data if data.project == wanted else None  # want refusal.verdict


def dispatch(self, message):
    error = self.inspect(message)
    if error:  # want refusal.verdict
        self.send(error)
    else:
        self.handle(message)


def serve(self, origin, start):
    if origin not in self.origins:  # want refusal.verdict
        answer = self.bad_origin()
        start(answer.status)
        return [answer.body]
    return self.run()


def location(url):
    if url.startswith("#"):
        return url  # want refusal.shortcut
    if ":" in url:
        raise ValueError(url)  # want refusal.raise
    return "/" + url


def escape_formula(cell):
    if cell[:1] in "=+":  # want refusal.sanitiser
        return "'" + cell
    return cell


class Rule:
    def shares(self, user, forum):
        return bool(user.groups & forum.groups)  # want refusal.verdict

    def wrote(self, user):
        return user.id == self.find_author()  # want refusal.verdict

    def forums(self, user_groups, tags):
        found = select(Forum).filter(Forum.tags.any(Tag.id.in_(tags)))
        return found.filter(Forum.groups.any(Group.id.in_(user_groups)))  # want refusal.scope
