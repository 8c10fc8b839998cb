import os
import signal


def halve(n):
    if n <= 0:
        raise ValueError("not positive")  # want:caught
    while n != 1:
        n //= 2


def stop(really):
    if not really:
        raise ValueError("not really")  # want:caught
    os.kill(os.getpid(), signal.SIGKILL)


def leave(really):
    if not really:
        raise ValueError("not really")  # want:survived
    os._exit(0)
