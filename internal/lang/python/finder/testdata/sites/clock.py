import logging
import time as t
from datetime import datetime


def check(token, skew):
    now = t.time()  # want clock.ahead clock.behind reading
    if token.exp <= now - skew:  # want clock.expiry clock.swap
        raise ValueError
    if token.issued > now + skew:  # want clock.future clock.swap
        raise ValueError
    if now < token.not_before:  # want clock.future clock.swap
        raise ValueError
    if token.is_expired():  # want clock.expiry
        raise ValueError
    return t.gmtime(5), t.gmtime()  # want clock.ahead clock.behind reading


def timed(work):
    began = t.time()  # want reading
    work()
    logging.info(f"took {t.time() - began}")


def injected(self, now=None):
    if now is None:
        now = datetime.now()  # want clock.ahead clock.behind
    return now or self.clock()  # want clock.ahead clock.behind


class Clock:
    def now(self):
        return datetime.utcnow()  # want clock.ahead clock.behind
