import logging
import warnings


class C:
    def __init__(self, a):
        self.a = a
        self.a = a or 1  # want flow.assign

    def f(self, a, items):
        """Not a site."""
        self.save()  # want flow.call
        self.file.close()
        logging.info("a")
        warnings.warn("b")
        self.metrics.misses += 1
        first = 1
        first = 2  # want flow.assign
        items[a] = first  # want flow.assign
        self.errors.append(a)
        for item in items:
            if item:
                continue  # want flow.branch
            if a:
                item.go()  # want flow.call
                break  # want flow.branch

            if first:
                continue
        while True:
            break
        if a:
            return None
        return a  # want flow.zero
