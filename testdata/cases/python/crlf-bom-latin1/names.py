# coding: latin-1
def check(name):
    note = "böse"
    if name == note:
        raise ValueError(note)  # want:unfired
    return 1
