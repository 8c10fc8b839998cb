import time


def check(expires, name):
    if expires < time.time():
        raise PermissionError("expired")  # want:caught
    if not name:
        raise ValueError("nameless")  # want:survived
    return name[0]
