def f(rows, cache, flags):
    seen = set()
    for row in rows:  # want cardinality.first
        if (row.a, row.b) in seen:  # want cardinality.duplicate cardinality.key cardinality.key
            raise ValueError
        seen.add((row.a, row.b))
    for each in seen:
        each.go()
    for row in rows:
        return row
    if len(set(rows)) != len(rows):  # want cardinality.duplicate
        raise ValueError
    key = (rows, "kind")  # want cardinality.key
    if key not in cache:
        cache[key] = any(flags)  # want cardinality.first
    return cache[key], [row.a for row in rows]  # want cardinality.first
