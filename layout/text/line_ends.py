"""Telling lines that their author ended, as in an address or a verse, from lines that were only wrapped."""

from itertools import pairwise

from . import patterns
from .words import Word, box_of
from .writing_systems import UNSPACED

# In type sizes.
MIN_ROOM = 0.8  # to spare, had the next line's first word been set on this line
MIN_LONE_ROOM = 4.0  # likewise, for one line among wrapped ones
MAX_ENTRY_WIDTH = 28.0  # of lines that are entries or verses if each begins as a sentence does
MAX_SENTENCE_WIDTH = 16.0  # likewise, if any ends in a full stop
MIN_TAB = 2.0  # between a label and its value
MIN_MARGIN_TAB = 10.0
MARGIN_SLACK = 0.3

MIN_ENDED_SHARE = 0.3  # of a block's lines with room to spare, for it to be set line by line
MIN_FLUSH_LINES = 3  # that are as wide as the widest, for that width to be the measure of wrapped text
MIN_INDEX_ENTRIES = 3
NEIGHBOURS = 2  # lines above and below that show the measure, as text may flow around a figure

TextLine = list[Word]


def deliberate_ends(lines: list[TextLine]) -> set[int]:
    """The indices of the lines that begin after a deliberate line end."""
    if len(lines) < 2 or not all(word.is_horizontal for line in lines for word in line):
        return set()
    breaks = [index for index in range(1, len(lines)) if not _is_broken_word(lines[index - 1], lines[index])]
    rooms = _rooms(lines)
    # A line in a type of its own, such as a card's title, says nothing of the lines below it.
    titled = {
        index
        for index in breaks
        if rooms[index] >= MIN_ROOM and _changes_type(lines[index - 1], lines[index])
    }
    if _is_set_by_line(lines, [room for index, room in rooms.items() if index not in titled]):
        return {index for index in breaks if rooms[index] >= MIN_ROOM or not _is_turnover(lines, index)}
    return titled | {
        index
        for index in breaks
        if not _runs_on(lines[index - 1], lines[index])
        and (rooms[index] >= MIN_LONE_ROOM or _is_field(lines[index - 1], lines[index]))
    }


def deliberate_ends_within(lines: list[TextLine], measure: float) -> set[int]:
    """The same for lines whose measure is known, as a cell's is."""
    return {
        index
        for index, (upper, lower) in enumerate(pairwise(lines), 1)
        if measure - box_of(upper).width - _lead(lower) >= MIN_ROOM * lower[0].size
        and not _is_broken_word(upper, lower)
        and (_begins_afresh(upper, lower) or lower[0].size != upper[0].size)
    }


def is_wrapped(lines: list[TextLine]) -> bool:
    """Whether most lines go on in the next."""
    return len(lines) > 1 and 2 * len(deliberate_ends(lines)) < len(lines) - 1


def is_index(lines: list[TextLine]) -> bool:
    entries = sum(bool(patterns.INDEX_ENTRY.match(text_of(line))) for line in lines)
    return entries >= max(MIN_INDEX_ENTRIES, len(lines) / 2)


def has_tab(line: TextLine, width: float = MIN_TAB) -> bool:
    boxes = sorted(word.box for word in line)
    return any(right.x0 - left.x1 >= width * line[0].size for left, right in pairwise(boxes))


def _is_set_by_line(lines: list[TextLine], rooms: list[float]) -> bool:
    if is_index(lines):
        return True
    size = max(lines[0][0].size, 1)
    widths = [box_of(line).width / size for line in lines]
    ended = sum(room >= MIN_ROOM for room in rooms)
    least = 1 if max(widths) <= MAX_ENTRY_WIDTH else 2
    if ended >= max(least, MIN_ENDED_SHARE * len(rooms)):
        is_flush = sum(width >= max(widths) - MARGIN_SLACK for width in widths) >= MIN_FLUSH_LINES
        return not is_flush or 2 * ended > len(rooms)
    has_stops = any(line[-1].text.endswith(patterns.FULL_STOPS) for line in lines)
    is_short = max(widths) <= (MAX_SENTENCE_WIDTH if has_stops else MAX_ENTRY_WIDTH)
    return is_short and all(_begins_afresh(upper, lower) for upper, lower in pairwise(lines))


def _changes_type(upper: TextLine, lower: TextLine) -> bool:
    def types(line: TextLine) -> set[object]:
        return {(word.glyphs[0].styles, word.glyphs[0].colour, round(word.size)) for word in line}

    return types(upper).isdisjoint(types(lower))


def _rooms(lines: list[TextLine]) -> dict[int, float]:
    """For each line but the first: what the line above would have had to spare with its first word."""
    boxes = [box_of(line) for line in lines]
    rooms = {}
    for index in range(1, len(lines)):
        upper = boxes[index - 1]
        near = boxes[max(0, index - 1 - NEIGHBOURS) : index + NEIGHBOURS]
        # By both, so that neither an indent nor centring passes for room.
        by_width = max(box.width for box in near) - upper.width
        by_edges = max(max(box.x1 for box in near) - upper.x1, 0) + _centring(
            upper.x0, [box.x0 for box in near]
        )
        rooms[index] = (min(by_width, by_edges) - _lead(lines[index])) / max(lines[index][0].size, 1)
    return rooms


def _centring(left: float, lefts: list[float]) -> float:
    """The room before a line, where the lines share no left edge."""
    edges = {round(edge) for edge in lefts}
    return left - min(lefts) if len(edges) == len(lefts) > 2 else 0


def _lead(line: TextLine) -> float:
    """The width of what cannot be broken at a line's start. A sign stays with the word after it."""
    first = line[0]
    if UNSPACED.match(first.text):
        return 2 * first.size  # a stop may not begin a line, so it takes a character with it
    return box_of(line[: 1 if any(map(str.isalnum, first.text)) else 2]).width


def _is_turnover(lines: list[TextLine], index: int) -> bool:
    """Whether a line without room, among ended ones, goes on in the next."""
    upper = lines[index - 1]
    is_long = box_of(upper).width > MAX_ENTRY_WIDTH * upper[0].size
    is_open = bool(patterns.OPEN_END.search(text_of(upper))) and not text_of(upper).endswith(",")
    return is_open or (is_long and not _begins_afresh(upper, lines[index]) and not _opens_field(lines[index]))


def _begins_afresh(upper: TextLine, lower: TextLine) -> bool:
    first = lower[0].text[0]
    if UNSPACED.match(first):  # no capitals tell
        return _opens_field(lower)
    is_marked = first.isupper() or not first.isalpha() or bool(patterns.CONTACT.match(lower[0].text))
    is_open = patterns.OPEN_END.search(text_of(upper)) and not text_of(upper).endswith(",")
    return is_marked and not is_open and first not in patterns.OPENING_BRACKETS


def _runs_on(upper: TextLine, lower: TextLine) -> bool:
    return lower[0].text[0].islower() or bool(patterns.OPEN_END.search(text_of(upper)))


def _is_field(line: TextLine, lower: TextLine) -> bool:
    """A label with its value, above another or with the value far out at the margin."""
    return has_tab(line, MIN_MARGIN_TAB) or (has_tab(line) and _opens_field(lower))


def _opens_field(line: TextLine) -> bool:
    return bool(patterns.FIELD_LABEL.match(text_of(line))) or has_tab(line)


def _is_broken_word(upper: TextLine, lower: TextLine) -> bool:
    return bool(patterns.BROKEN_WORD.search(upper[-1].text)) and lower[0].text[0].isalpha()


def text_of(line: TextLine) -> str:
    return " ".join([word.text for word in line])
