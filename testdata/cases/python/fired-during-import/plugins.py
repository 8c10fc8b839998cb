LOADED = []


def register(name):
    if name.startswith("_"):
        raise ValueError("private")  # want:caught
    if name in LOADED:
        raise ValueError("twice")  # want:survived
    LOADED.append(name)


for candidate in "a", "_b", "a":
    try:
        register(candidate)
    except ValueError:
        pass
