"""Settles what each column of an edge table is: by the user's options, else by its format, else by a guess.

Where one reading is plausible it is taken. Where several are, the user is asked.
"""

import re

from bench.core.errors import BenchError, unknown

from . import conventions
from .clues import PERIODS, TIME_WORDS, Form, Sample, ask, is_clock, is_date, named_columns, says
from .columns import ROLES, Places, columns_flag
from .event_labels import split_rule
from .guessing import readings
from .options import DataOptions
from .tables import Table

_ADDS = {"+", "add", "added", "addition", "insert", "inserted", "create", "created"}
REMOVES = {"-", "remove", "removed", "removal", "delete", "deleted", "deletion", "del"}


def _heading_place(word: str, table: Table) -> int | None:
    for fold in (str, str.lower):
        if word and fold(word) in (headings := [fold(heading) for heading in table.header]):
            return headings.index(fold(word))
    return None


def _feature(table: Table, place: int) -> Places:
    title = table.samples[place].title
    return {f"feature {title}" + f" ({place + 1})" * (table.header.count(title) > 1): place}


def _positional(words: list[str], table: Table) -> Places:
    places: Places = {}
    for place, word in enumerate(word.lower() for word in words):
        if word not in (*ROLES, "_"):
            raise unknown("column role", words[place], (*ROLES, "_"))
        if word in places:
            raise BenchError(f"--columns {','.join(words)} must name each of source, target, time once.")
        if word != "_" and place >= table.width:
            raise BenchError(f"--columns {','.join(words)} names more columns than the {table.width} of {table.name}.")
        places |= _feature(table, place) if word == "feature" else {} if word == "_" else {word: place}
    return places


def _given(text: str, table: Table, form: Form) -> Places:
    """`--columns`: roles in the file's order, or the header's own words for source, target, time and weight."""
    words = [word.strip() for word in text.split(",")]
    found = {word: place for word in words if (place := _heading_place(word, table)) is not None}
    strange = [word for word in words if word.lower() not in (*ROLES, "_")]
    if any(word in found for word in strange):
        for word in words:
            if word not in found:
                raise unknown(f"column of {table.name}:", word, filter(None, table.header))
        places = {role: found[word] for role, word in zip((*form.required, *form.optional), words, strict=False)}
        if len(set(places.values())) < len(words):
            places = {}
        elif "weight" in places and "time" not in places and table.samples[places["weight"]].is_stamps:
            places["time"] = places.pop("weight")
    else:
        places = _positional(words, table)
        if len(found) == len(words) and max(found.values()) >= len(words):
            by_name = {word.lower(): place for word, place in found.items()}
            raise _question(table, f"--columns {text} could go by heading or by position", [by_name, places])
    if not set(form.required) <= set(places):
        raise BenchError(f"--columns {text} must name each of {', '.join(form.required)} once.")
    return places


def _question(table: Table, cause: str, found: list[Places]) -> BenchError:
    def meaning(places: Places) -> str:
        shown = [(role, table.samples[places[role]]) for role in ROLES if role in places]
        return ", ".join(f"{role} {(column.heading or ''.join(column.cells[:1]))[:30]!r}" for role, column in shown)

    return ask(table.name, cause, {columns_flag(places, table.width): meaning(places) for places in found})


def _find(word: str, table: Table, given: Places) -> list[int]:
    """A column by its heading, its role in `--columns` or its number from 1; or a range of numbers."""
    if (place := _heading_place(word, table)) is not None or (place := given.get(word)) is not None:
        return [place]
    numbers = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", word)
    if numbers and 1 <= int(numbers[1]) <= int(numbers[2] or numbers[1]) <= table.width:
        return list(range(int(numbers[1]) - 1, int(numbers[2] or numbers[1])))
    if table.header and not numbers:
        raise unknown(f"column of {table.name}:", word, filter(None, table.header))
    raise BenchError(f"{table.name} has no column {word!r}. Give a number from 1 to {table.width}.")


def _asked_for(table: Table, options: DataOptions, given: Places) -> Places:
    """The columns of `--event-labels` and `--event-features`."""
    places: Places = {}
    if options.event_labels not in (None, "", "none"):
        places["label"] = _find(split_rule(options.event_labels or "", table.header).column, table, given)[0]
    if (text := options.event_features or "none") != "none":
        for word in [text] if text in table.header else text.split(","):
            for place in _find(word.strip(), table, given):
                places |= _feature(table, place)
    return places


def _guessed(table: Table, form: Form, options: DataOptions, taken: Places) -> Places:
    # A column under an empty heading is a DataFrame's index.
    unnamed = {place for place, heading in enumerate(table.header) if not heading}
    usable = [column for column in table.samples if column.place not in {*taken.values(), *unnamed}]
    found, sure = readings(usable, table.width, "time" in form.required, options.weighted)
    if missing := [role for role in form.required if role not in found[0]]:
        titles = ", ".join(column.title for column in usable)
        raise BenchError(f"{table.name}: no column of {titles} is clearly the {missing[0]}, which every row needs.")
    if len(found) > 1 or not sure:
        if "time" in found[0]:  # what is pasted in will not be checked against them
            spare = [column for column in usable if column.place not in found[0].values()]
            rivals = _rivals(table.samples[found[0]["time"]], spare).values()
            found = [found[0] | {"time": place} for place in rivals] + found
        unclear = next(
            (role for role in ("time", "source", "target") if len({one.get(role) for one in found}) > 1), "time"
        )
        raise _question(table, f"no column is clearly the {unclear}", found)
    places = found[0]
    named = named_columns(table.header, form).get("weight")
    if named is not None and named not in (*places.values(), taken.get("label")):
        places.setdefault("weight", named)  # a feature may be the weight too
    spare = [
        column
        for column in table.samples
        if column.place not in (*places.values(), taken.get("label")) and column.is_numbers
    ]
    if options.weighted and "weight" not in places and spare and not table.header:
        weighed = [places | {"weight": column.place} for column in spare[:3]]
        raise _question(table, "no column is clearly the weight; without one, events are counted", [*weighed, places])
    return places


def _with_clock(places: Places, table: Table) -> Places:
    """A date and its time of day may stand in two columns, or be split by the spaces that separate cells."""
    row = max(table.rows[:20], key=len)
    dates = [place for place, cell in enumerate(row) if is_date(cell) and ":" not in cell]
    clocks = [place for place, cell in enumerate(row) if is_clock(cell)]
    time = places.get("time", -1)
    if time in clocks and len(dates) == 1:
        return places | {"time": dates[0], "clock": time}
    split = 0 < len(table.header) < len(row)
    in_digits = split and re.fullmatch(r"\d{8} \d{4}(\d\d)?", " ".join(row[time : time + 2]))
    if not in_digits and (time not in dates or time + 1 not in clocks):
        return places
    parts = {"clock": time + 1}
    if re.fullmatch(r"[ap]m|[-+]\d\d:\d\d|[-+]0\d[03]0", "".join(row[time + 2 : time + 3]), re.I):
        parts["clock zone"] = time + 2
    shift = len(parts) * split
    return {role: place + shift * (place > time) for role, place in places.items()} | parts


def _rivals(time: Sample, spare: list[Sample]) -> Places:
    """Columns that may be the real time, to be checked against the one that was chosen."""
    counts_periods = says(time.heading, PERIODS)
    # The day of the month, say, in a file whose rows are in some other order.
    starts_over = says(time.heading, "day week month") and max(time.numbers, default=0) <= 53 and not time.is_rising

    def rivals(column: Sample) -> bool:
        worded = column.could_be_time and says(column.heading, TIME_WORDS + " t")
        if column.is_dates or (worded and column.is_stamps):
            return True
        spaced = column.is_rising and column.numbers and column.numbers[-1] - column.numbers[0] > 10 * len(column.cells)
        return (counts_periods and (worded or column.is_stamps)) or (starts_over and bool(spaced))

    return {} if time.is_stamps else {f"rival {column.title}": column.place for column in spare if rivals(column)}


def _says_changes(column: Sample) -> bool:
    words = {value.lower() for value in column.values}
    return (
        bool(words & _ADDS) and words <= _ADDS | REMOVES and (words != {"+", "-"} or says(column.heading, "op action"))
    )


def edge_roles(table: Table, form: Form, options: DataOptions) -> Places:
    given = _given(options.columns, table, form) if options.columns else {}
    asked = {role: place for role, place in given.items() if role.startswith(("label", "feature"))}
    asked |= _asked_for(table, options, given)
    brought = conventions.brought(table, options, asked | given)
    places = given or conventions.places(table, asked) or _guessed(table, form, options, asked | brought)
    places = _with_clock(brought | places | asked, table)
    if places.get("weight", -1) == places.get("label") and not options.weighted:
        del places["weight"]
    for role, place in places.items():
        if place == places.get("label") and role != "label":
            raise BenchError(
                f"{table.name}: {table.samples[place].title} holds the event labels, which methods must not see. "
                f"It cannot also be {'a feature' if role.startswith('feature') else f'the {role}'}."
            )
    spare = [column for column in table.samples if column.place not in places.values()]
    if not given:
        if changes := next(filter(_says_changes, spare), None):
            places["change"] = changes.place
        if "time" in places and "end" not in places:
            places |= _rivals(table.samples[places["time"]], spare)
    return places
