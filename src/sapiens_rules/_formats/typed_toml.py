"""Making TOML of what people type, in one pass that leaves their own text as it is.

Outside quotes and comments, full-width signs and capitals can mean only one thing, so they are made plain.
Curly quotes become straight ones, and what stands between them is kept.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .._model.errors import FormatError
from .._model.nodes import narrowed
from .._model.source import DEEPEST, too_deep
from .._model.words import VERBS

_MOST_DOTS = 20_000  # each dot of a key makes a table, which costs tomllib a hundred times its size
_DOUBLE, _SINGLE = '"\u201c\u201d\u201e\uff02', "'\u2018\u2019\uff07"
# A typed quote closes its text only where a value can end, so that a name may have quotes of its own.
_VALUE_ENDS = r"(?=[ \t\u3000]*+(?:[,\]}=.#\n\uff0c\uff3d\uff5d\uff1d\uff03\u200b\x1a]|\Z))"
_PART = re.compile(
    r'(?P<block>"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:"{3,5})?)'
    r"|(?P<literal>'''(?:[^']++|'(?!''))*+(?:'{3,5})?)"
    rf"|[{_DOUBLE}]{{3}}(?P<typed_block>[\s\S]*?)(?:[{_DOUBLE}]{{3}}|\Z)"
    rf"|[{_SINGLE}]{{3}}(?P<typed_literal>[\s\S]*?)(?:[{_SINGLE}]{{3}}|\Z)"
    r"""|(?P<straight>"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?)"""
    rf"|[{_DOUBLE}](?P<double>[^\n]*?)(?:[{_DOUBLE}]{_VALUE_ENDS}|(?P<open>$))"
    rf"|[{_SINGLE}](?P<single>[^\n]*?)(?:[{_SINGLE}]{_VALUE_ENDS}|(?P<open_single>$))"
    r"|[#\uff03](?P<comment>.*)"
    rf"|(?P<bare>[^{_DOUBLE}{_SINGLE}#\uff03]+)",
    re.M,
)
_BEFORE_MOVES = re.compile(r"""\bmoves["']?[ \t]*=[ \t]*\Z""", re.I)
_COMMENT = re.compile(r"[#\uff03].*")
# In a comment, a backslash is only a backslash, but in these escapes that a program may have written.
_BACKSLASH = re.compile(rf'(\\[\\"]|\\U[0-9A-F]{{8}}|\\n(?=(?:{"|".join(VERBS)})\b))|\\')
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:[\w-]++[ \t]*+\.[ \t]*+){{{DEEPEST + 1}}}", re.M)


class Mended(NamedTuple):
    text: str
    comments: tuple[str, ...]


def mend(text: str, place: str) -> Mended:
    parts: list[str] = []
    outline: list[str] = []  # the same, with a letter for each quoted text and no comments
    comments: list[str] = []
    for found in _PART.finditer(text):
        if found["bare"] is not None:
            parts.append(narrowed(found["bare"]).replace("\x1a", "").lower())
            outline.append(parts[-1])
        elif found["comment"] is not None:
            comments.append(found["comment"])
            parts.append(f"#{found['comment']}")
        else:
            quoted = _quoted(found)
            if quoted.startswith('"""') and _BEFORE_MOVES.search("".join(p[-200:] for p in parts[-2:])):
                quoted = _COMMENT.sub(lambda c: _BACKSLASH.sub(lambda b: b[1] or r"\\", c[0]), quoted)
            parts.append(quoted)
            outline.append("x")
    keys = "".join(outline)
    if _LONG_KEY.search(keys):
        raise too_deep(place)
    if keys.count(".") > _MOST_DOTS:
        raise FormatError(f"{place}: its keys have more than {_MOST_DOTS:,} dots; group them under [headers]")
    return Mended("".join(parts), tuple(comments))


def _quoted(found: re.Match[str]) -> str:
    """Quoted text, between straight quotes. One that is never closed is left so, for tomllib to report."""
    if found["typed_block"] is not None:
        return f'"""{found["typed_block"]}"""'
    if found["typed_literal"] is not None:
        return f"'''{found['typed_literal']}'''"
    if found["double"] is not None:
        inner = re.sub(r'(\\.)|"', lambda sign: sign[1] or '\\"', found["double"])
        return f'"{inner}' + '"' * (found["open"] is None)
    if found["single"] is not None:
        inner = found["single"].replace("\\", "\\\\").replace('"', '\\"')
        return f'"{inner}' + '"' * (found["open_single"] is None)
    return found[0]
