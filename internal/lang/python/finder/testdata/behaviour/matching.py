def matches(a, b):
    match a:
        case 1 | -2 if b > 1: raise ValueError(a)
        case 2: note(a); return False
        case 1 + 2j | None:
            return b
    return True
