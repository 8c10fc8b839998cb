import hmac


def can_edit(user, doc):
    if user.banned:  # want auth.flag
        return False  # want auth.predicate
    return doc.owner_id == user.id  # want auth.compare


def is_admin(user):
    return user.level > 9  # want auth.predicate


@login_required  # want auth.middleware
@permission_required("edit")  # want auth.middleware
@cached
def view(user, doc, mac, signature, parser):
    check_permission(user, doc)  # want auth.call
    if not can_edit(user, doc):  # want auth.call
        raise PermissionError
    if not hmac.compare_digest(mac, signature):  # want auth.call
        raise PermissionError
    if "write" not in user.scopes:  # want auth.compare
        raise PermissionError
    if user.role == "guest":  # want auth.compare
        raise PermissionError
    if user.role is None or len(signature) != 32 or parser.allows_comments:
        raise ValueError
