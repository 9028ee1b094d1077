"""Paragraphs, sentences and tokens by rule: no model, and linear in time."""

import re
from collections.abc import Iterator

from sayso.document import Span

_LINE = re.compile(r"\S(?:[^\n\r\u2028\u2029]*\S)?")
_BLANK = re.compile(r"\n[^\S\n]*\n|\r[ \t]*\r|\u2029")
_CLOSED = re.compile(r"""[.!?:…]["'”’)\]]*$""")
_WIDEST_WRAP = 120

_TITLES = (
    "Mr|Mrs|Ms|Messrs|Dr|Prof|Rev|Fr|Hon|Gen|Col|Lt|Maj|Capt|Cpl|Sgt|Pvt|Pte|Adm|Cmdr|Brig|Det|"
    "Insp|Supt|Gov|Sen|Rep|Pres|St|Mt|Ft|vs|v|cf|approx|e\\.g|i\\.e"
)
_SHORT = (
    "Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec|Inc|Corp|Co|Ltd|Bros|Jr|Sr|Ave|Blvd|Rd|"
    "Dept|Calif|Fla|Mass|Conn|Ariz|Colo|Mich|Minn|Tenn|Va|Pa|Ga|Ph\\.D|etc"
)
_LETTER = r"[\w\u0300-\u036f\u00ad]"
_CLITIC = rf"(?i:n['’`]t|['’`](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_TOKEN = re.compile(
    rf"""(?:https?://|www\.)[^\s<>"“”]*[\w/]
    | Yahoo!\w* | @\w+ | (?:{_TITLES}|{_SHORT})\.(?!\w) | No\.(?=\ ?\d)
    | (?:[A-Za-z]\.){{2,8}}(?!\w) | [A-Z]\.(?=\ \w)
    | {_CLITIC} | [Cc]an(?=not\b) | [A-Z]{{1,3}}\$
    | \w(?:(?!{_CLITIC})(?:{_LETTER}|[-.&@'’`](?=\w)|(?<=\d)[,:/](?=\d)))*
    | \.{{2,}} | -{{2,}} | \S""",
    re.VERBOSE,
)
_TITLE = re.compile(rf"(?:{_TITLES}|No)\.")
_STOPS = frozenset(".!?…")
_CLOSERS = frozenset("\"'”’)]»")
_OPENERS = frozenset("\"'“‘([«")
_FIRST_WORD = re.compile(
    "The|A|An|He|She|It|They|We|I|This|That|These|There|In|On|But|However|His|Her|According"
)


def paragraphs(text: str) -> list[Span]:
    """Blank lines separate paragraphs, and so does a line break that is not there to wrap."""
    blocks: list[list[Span]] = []
    for line in _LINE.finditer(text):
        if not blocks or _BLANK.search(text, blocks[-1][-1][1], line.start()):
            blocks.append([])
        blocks[-1].append(line.span())
    return [span for lines in blocks for span in _unwrap(text, lines, len(blocks) > 1)]


def _unwrap(text: str, lines: list[Span], has_blank_lines: bool) -> Iterator[Span]:
    width = max(end - start for start, end in lines)
    closed = [bool(_CLOSED.search(text[start:end][-6:])) for start, end in lines]
    wrapped = width <= _WIDEST_WRAP and 2 * sum(closed[:-1]) <= len(lines) - 1
    first = lines[0][0]
    for (start, end), stops, (following, last) in zip(lines, closed, lines[1:], strict=False):
        if wrapped:
            next_word = text[following:last].split(maxsplit=1)[0]
            breaks = stops and not has_blank_lines and end - start + len(next_word) < 0.9 * width
        else:
            breaks = stops or not text[following].islower()
        if breaks:
            yield first, end
            first = following
    yield first, lines[-1][1]


def segment(text: str) -> list[list[Span]]:
    """Each sentence's tokens. No sentence crosses a paragraph's end."""
    return [sentence for span in paragraphs(text) for sentence in sentences_in(text, span)]


def sentences_in(text: str, paragraph: Span) -> Iterator[list[Span]]:
    sentence: list[Span] = []
    stop = ""
    for token in _TOKEN.finditer(text, *paragraph):
        word = token.group()
        if stop and token.start() > sentence[-1][1] and _starts_sentence(word, stop):
            yield sentence
            sentence = []
        sentence.append(token.span())
        if word[-1] in _STOPS:
            stop = word
        elif word not in _CLOSERS:
            stop = ""
        if len(sentence) == 1:
            stop = ""
    if sentence:
        yield sentence


def _starts_sentence(word: str, stop: str) -> bool:
    if stop in _STOPS:
        return word[0].isupper() or word[0].isdigit() or word in _OPENERS
    # An abbreviation or an ellipsis may also end a sentence: only the next word can tell.
    return bool(_FIRST_WORD.fullmatch(word)) and not _TITLE.fullmatch(stop)
