def check(n):
    if n < 0:
        raise ValueError("negative")  # want:caught
    if n == 0:
        raise ValueError("zero")  # want:survived
    return 1 / n
