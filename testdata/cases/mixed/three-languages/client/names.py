def check(name):
    if not name:
        raise ValueError("empty")  # want:caught
    if " " in name:
        raise ValueError("space")  # want:unfired
