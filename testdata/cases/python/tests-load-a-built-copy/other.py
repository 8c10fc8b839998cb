def check(n):
    if n:
        raise ValueError(n)
