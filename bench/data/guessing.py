"""Lists the plausible readings of an edge table, the likeliest first.

Headings propose and values decide. A time is a number or a date, and a weight is a number. Where no
heading says otherwise, the ends come first, unless two other columns share far more of their names.
"""

import itertools

from .clues import EDGES, THINGS, TIME_WORDS, Sample, begins_as, named_columns, says
from .columns import Places

_STARTS, _ENDS = "start started begin onset since from", "end ended stop finish terminus until to"
_MOST_OFFERS, _MANY_ROWS = 5, 20


def _overlap(first: Sample, second: Sample) -> float:
    return len(first.values & second.values) / max(1, min(len(first.values), len(second.values)))


def _best_share(columns: list[Sample]) -> float:
    return max(first.shares(second) for first, second in itertools.combinations(columns[:6], 2))


def _may_be_early_time(column: Sample, free: list[Sample], later: list[Sample]) -> bool:
    """Whether one of the first two columns, where the ends belong, rivals the `later` candidates for the time."""
    other, rest = free[column is free[0]], [one for one in free if one is not column]
    many = len(column.cells) >= _MANY_ROWS  # in a few rows, chance overlaps prove little
    if not column.could_be_time or column.is_dates != other.is_dates:
        return column.is_dates
    shared, others_share = max(column.shares(one) for one in rest), _best_share(rest)
    if many and others_share > max(2 * shared, 0.4) and not any(one.is_rising for one in later):
        return True
    if not later or any(one.is_stamps for one in later):
        return not later and (not other.could_be_time or (column.is_stamps and not other.is_stamps))
    if column.is_stamps and not other.is_stamps:
        return column is free[0] or others_share > 0
    if column is not free[0] or not column.is_rising or free[2].is_rising:
        return False
    ends, later_ends = _overlap(column, other), _overlap(other, free[2])
    return later_ends > ends or ends == 0 if many else ends == 0 and later_ends > 0.5


def _times_by_value(free: list[Sample], needed: bool, weighted: bool) -> list[Places]:
    """Where no heading helps. If a time is not `needed`, only dates and Unix times are taken for one."""
    numeric = [column for column in free[2:] if column.could_be_time]
    stamps = [column for column in numeric if column.is_stamps]
    later = stamps or [column for column in numeric if len(column.values) > 1] or numeric[:1]
    early = [column for column in free[:2] if (needed or column.is_stamps) and _may_be_early_time(column, free, later)]
    bounds = stamps or [column for column in numeric if column.is_years and needed]
    if len(bounds) == 2 and not early and min(bounds[1].numbers, default=0) >= min(bounds[0].numbers, default=0):
        return [{"time": bounds[0].place, "end": bounds[1].place}, *({"time": column.place} for column in bounds)]
    if dates := [column for column in free if column.is_dates and column in early + stamps]:
        return [{"time": column.place} for column in dates]
    if needed:
        return [{"time": column.place} for column in early + later or free[2:3]]
    # A large number may be an id or an amount.
    doubtful = bool(early) or not stamps or (weighted and numeric == stamps)
    return [{"time": column.place} for column in early + stamps] + [{}] * doubtful


def _times_by_heading(free: list[Sample], ends_named: bool) -> list[Places]:
    numeric = [column for column in free if column.could_be_time]
    # `start` and `end` may head two stations as well as two times.
    bounds = [
        column for column in numeric if says(column.heading, f"{_STARTS} {_ENDS}")
        and (ends_named or column.is_dates or column.is_years or says(column.heading, TIME_WORDS))
    ]  # fmt: skip
    starts, ends = ([column for column in bounds if says(column.heading, words)] for words in (_STARTS, _ENDS))
    if len(starts) == len(ends) == 1 and starts != ends and len(free) >= 4 - 2 * ends_named:
        return [{"time": starts[0].place, "end": ends[0].place}]
    found = [column for column in numeric if column.is_dates or says(column.heading, TIME_WORDS)]
    stamps = [column for column in found if column.is_stamps]
    if not stamps:  # `talk_time` may be a duration, beside Unix times under any heading
        found = [column for column in numeric[2 * (not ends_named) :] if column.is_stamps and found] + found
    return [{"time": column.place} for column in stamps or found or starts * ends_named]


def _is_counter(column: Sample) -> bool:
    return column.is_rising and len(column.values) == len(column.cells)


def _pairs(free: list[Sample], headed: bool) -> list[tuple[Sample, ...]]:
    """The first two columns, and the pairs that rival them."""
    nameable = [column for column in free[:6] if column.could_be_names]
    usual = tuple(free[:2] if len(nameable) < 2 or free[0].shares(free[1]) else nameable[:2])
    shared = usual[0].shares(usual[1])
    margin = 1 if _is_counter(free[0]) else 2  # row numbers meet small ids by chance
    better, others = [], []
    for pair in itertools.combinations(nameable, 2):
        gone, come = ([one for one in this if one not in that] for this, that in ((usual, pair), (pair, usual)))
        if not come:
            continue
        # Nodes outnumber relations and ratings, though not row numbers.
        numerous = all(len(one.values) <= len(come[0].values) or (one is free[0] and _is_counter(one)) for one in gone)
        worded = not any(column.is_numbers for column in come)
        if pair[0].shares(pair[1]) > margin * shared and (numerous or (worded and not shared)):
            better.append(pair)
        elif not shared and (worded or headed):
            others.append(pair)
    return [*sorted(better, key=lambda pair: -pair[0].shares(pair[1])), usual, *others]


def _ends(named: dict[str, Sample], free: list[Sample], headed: bool) -> list[Places]:
    missing = [role for role in ("source", "target") if role not in named]
    if len(free) <= len(missing) or not missing:
        return [{role: column.place for role, column in zip(missing, free, strict=False)}]
    for role in missing:
        if len(hinted := [one for one in free if one.could_be_names and begins_as(one.heading, role)]) == 1:
            rest = [column for column in free if column is not hinted[0]]
            return [{role: hinted[0].place} | ends for ends in _ends(named | {role: hinted[0]}, rest, headed)]
    if len(missing) == 2:
        return [{"source": source.place, "target": target.place} for source, target in _pairs(free, headed)]
    known = named["target" if missing == ["source"] else "source"]
    found = [column for column in free if column.could_be_names] or free
    things = [column for column in found if says(column.heading, THINGS)]
    sharing = [column for column in found if column.shares(known) and not column.is_numbers]
    return [{missing[0]: column.place} for column in sharing or things or found]


def _named(usable: list[Sample], width: int, timed: bool) -> dict[str, Sample]:
    by_place = {column.place: column for column in usable}
    header = [by_place[place].heading if place in by_place else "" for place in range(width)]
    named = {role: by_place[place] for role, place in named_columns(header, EDGES).items()}
    if "time" not in named:  # `from` and `to` may head dates
        return {role: column for role, column in named.items() if not column.is_dates}
    if not timed and not named["time"].could_be_time:
        del named["time"]
    return named


def _times(free: list[Sample], ends_wanted: int, needed: bool, weighted: bool) -> tuple[list[Places], bool]:
    """The candidates where no heading is the time's usual name, and whether a lone one can be trusted."""
    if len(free) <= ends_wanted:
        return [{}], True
    if found := _times_by_heading(free, not ends_wanted):
        return found, True
    # A first or leftover column may be a row number or a score, so only its values can make it the time.
    if ends_wanted == 2:
        found = _times_by_value(free, needed, weighted)
        return found, found != [{"time": free[0].place}] or free[0].is_stamps
    spare = [column for column in free if column.could_be_time]
    stamps = [column for column in spare if column.is_stamps]
    stamps = stamps[-1:] if len(free) == ends_wanted + 1 else stamps
    return [{"time": column.place} for column in stamps or spare * needed] or [{}], bool(stamps) or not needed


def readings(usable: list[Sample], width: int, timed: bool, weighted: bool) -> tuple[list[Places], bool]:
    """At most a few, and whether a lone one can be taken without asking. Unless `timed`, one may lack a time."""
    named = _named(usable, width, timed)
    free = [column for column in usable if column not in named.values() and not column.is_time_of_day]
    ends_wanted = len({"source", "target"} - set(named))
    times, sure = ([{}], True) if "time" in named else _times(free, ends_wanted, timed, weighted)
    ranked: list[tuple[int, bool, int, Places]] = []
    for time in times:
        rest = [column for column in free if column.place not in time.values()]
        for rank, ends in enumerate(_ends(named, rest, headed=bool(named))):
            places = {role: column.place for role, column in named.items()} | time | ends
            if not named and len(rest) == 3 and rest[2].place not in places.values() and rest[2].is_numbers:
                places["weight"] = rest[2].place
            # A column that rises is more likely the time than one that does not.
            timely = any(one.is_rising or one.is_stamps for one in usable if one.place == places.get("time"))
            ranked.append((rank, not timely, len(ranked), places))
    return [entry[-1] for entry in sorted(ranked)[:_MOST_OFFERS]], sure
