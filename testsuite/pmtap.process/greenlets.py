# SPDX-License-Identifier: GPL-2.0-only
"""Three greenlets, which share the thread's stack by copying it, take turns from different depths and then return."""
import greenlet


def count(depth):
    if depth:
        return sum(map(count, [depth - 1]))
    for _ in range(4):
        greenlet.getcurrent().parent.switch(1)
    return 1


counters = [greenlet.greenlet(count) for _ in range(3)]
print(sum(counter.switch(depth) for _ in range(5) for depth, counter in enumerate(counters)), "steps")
