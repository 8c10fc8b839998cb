def open_vault(user):
    if user == "guest":
        raise PermissionError(user)  # want:caught
    if user == "":
        raise ValueError("nobody")  # want:caught
    if user == "root":
        raise KeyError(user)  # want:caught
    if user == "ghost":
        raise LookupError(user)  # want:survived
    if user is None:
        raise TypeError(user)  # want:unfired
    return "open"
