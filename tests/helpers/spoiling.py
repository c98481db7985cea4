"""Random damage to a file's values or text."""

import json

JUNK = [
    None,
    True,
    -1,
    0,
    1,
    3,
    2**70,
    1.5,
    "",
    "x",
    "p1",
    "a1",
    "over",
    "camp",
    "camp/hunt",
    "fire/mountain!p1",
]
JUNK += [[], [[]], ["hunt"], {}, {"cell": "a1"}, {"tile": "no/such"}, "camp/hunt b2 c2", "deal", "\ud800"]


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        if key != "legal_actions" and (isinstance(key, str) or key < 3):
            yield value, key
            yield from places(value[key])


def spoil(data, rng):
    every = list(places(data))
    parent, key = rng.choice(every)
    way = rng.randrange(4)
    if way == 0:
        del parent[key]
    elif way == 1 and isinstance(parent[key], str):
        parent[key] = spoil_text(parent[key], rng)
    else:
        donor, other = rng.choice(every)
        parent[key] = json.loads(json.dumps(donor[other] if way == 2 else rng.choice(JUNK)))


def spoil_text(text, rng):
    at = rng.randrange(len(text) + 1)
    return rng.choice(
        [text[:at], text[:at] + rng.choice('0a9z"[]{}#=,/!\n\0') + text[at + rng.randrange(3) :]]
    )
