"""Making TOML of what people type, in one pass that leaves their own text as it is.

Outside quotes and comments, full-width signs and capitals can mean only one thing, so they are made plain.
The last word of a key keeps its capitals, since it may be the name of a fact. Curly quotes become straight
ones, and what stands between them is kept.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import lru_cache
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
_WORD = re.compile(r"[\w-]++(?P<is_key>(?=[ \t]*+=))?")
_HEADER = re.compile(r"^[ \t]*+\[++[ \t]*+([\w.]*+)", re.M)
_QUOTED_FACTS = re.compile(r"""\[[ \t]*+["']facts["'][ \t]*+\]""")
_IN_FACTS = re.compile(r"facts.*\Z")
_BEFORE_MOVES = re.compile(r"""(?<![\w-])moves["']?[ \t]*=[\s\[]*\Z""", re.I)
_COMMENT = re.compile(r"[#\uff03].*")
_ESCAPE = re.compile(r"\\(?:(?P<at_the_end>[ \t]*$)|u\w{4}|U\w{8}|x\w\w|.)")
# In a comment that is not valid TOML, a backslash is only a backslash, but for these escapes.
_BACKSLASH = re.compile(rf'(\\[\\"]|\\U[0-9A-F]{{8}}|\\n(?=(?:{"|".join(VERBS)})\b))|\\')
_LINE_BREAK = re.compile(r"(?P<new>\n|\\n|\\u000[aA]|\\U0000000[aA])|\\[ \t]*+\n\s*+|\\.")
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:[\w-]++[ \t]*+\.[ \t]*+){{{DEEPEST + 1}}}", re.M)


class Source(NamedTuple):
    """What a file holds that its values do not."""

    comments: Sequence[str] = ()
    """Those outside the values."""
    move_lines: Sequence[list[int]] = ()
    """For each quoted text of `moves`, the file's line for each of its own."""
    move_comments: Mapping[int, str] = {}
    """By line, each comment among the moves that has a backslash, as it was typed."""


def as_toml(text: str, place: str) -> tuple[str, Source]:
    parts: list[str] = []
    outline: list[str] = []  # the same, with a letter for each quoted text and no comments
    comments, move_lines, move_comments = list[str](), list[list[int]](), dict[int, str]()
    line, table, is_in_moves = 1, "", False
    for found in _PART.finditer(text):
        if found["bare"] is not None:
            bare = narrowed(found["bare"]).replace("\x1a", "")
            parts.append(_WORD.sub(lambda word: word[0].lower() if word["is_key"] is None else word[0], bare))
            outline.append(parts[-1])
            table = [table, *_HEADER.findall(parts[-1])][-1]
            recent = "".join(part[-200:] for part in parts[-3:])
            table = "facts" if _QUOTED_FACTS.search(recent) and not _HEADER.search(parts[-1]) else table
            if (table == "play" or not (table or _IN_FACTS.search(recent))) and _BEFORE_MOVES.search(recent):
                is_in_moves, move_lines = True, []
            elif bare.replace(",", "").strip():  # a list of moves has only commas between its items
                is_in_moves = False
        elif found["comment"] is not None:
            comments.append(found["comment"])
            parts.append(f"#{found['comment']}")
        else:
            quoted = _quoted(found)
            if is_in_moves and quoted.startswith('"""'):
                move_comments = _comments_with_backslashes(quoted, line)
                quoted = _COMMENT.sub(lambda comment: _escaped_comment(comment[0]), quoted)
            if is_in_moves:
                move_lines.append(_line_numbers(quoted, line))
            parts.append(quoted)
            outline.append("x")
        line += found[0].count("\n")
    keys = "".join(outline)
    if _LONG_KEY.search(keys):
        raise too_deep(place)
    if keys.count(".") > _MOST_DOTS:
        raise FormatError(f"{place}: its keys have more than {_MOST_DOTS:,} dots; group them under [headers]")
    return "".join(parts), Source(tuple(comments), move_lines, move_comments)


def _comments_with_backslashes(block: str, first_line: int) -> dict[int, str]:
    lines = enumerate(block.removesuffix('"""').split("\n"), first_line)
    return {
        number: found[0][1:] for number, text in lines if "\\" in text and (found := _COMMENT.search(text))
    }


def _escaped_comment(comment: str) -> str:
    """A comment among the moves. A backslash at its end is kept, so that it never swallows the next move."""
    if all(found["at_the_end"] is not None or _is_escape(found[0]) for found in _ESCAPE.finditer(comment)):
        return _ESCAPE.sub(
            lambda found: found[0] if found["at_the_end"] is None else f"\\{found[0]}", comment
        )
    return _BACKSLASH.sub(lambda found: found[1] or r"\\", comment)


@lru_cache
def _is_escape(text: str) -> bool:
    try:
        return bool(tomllib.loads(f'key = "{text}"'))
    except tomllib.TOMLDecodeError:
        return False


def _line_numbers(quoted: str, line: int) -> list[int]:
    """The line of the file on which each line of a quoted text's value starts."""
    if quoted.startswith("'"):
        quoted = quoted.replace("\\", "/")  # it has no escapes
    numbers, start = [line], 3  # where the latest line's text starts
    for found in _LINE_BREAK.finditer(quoted):
        line += found[0].count("\n")
        if found["new"] and (found.start(), found[0]) != (3, "\n"):
            numbers.append(line)
        elif found.start() == start and "\n" in found[0]:  # TOML drops it, so the line starts after it
            numbers[-1] = line
        else:
            continue
        start = found.end()
    return numbers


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
