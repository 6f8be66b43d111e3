"""One random graph, written in many ways. Each is read as that graph or asked about, and never read as another."""

import bz2
import gzip
import lzma
import random
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pytest

import bench
from asking import events, graphs

HEADERS = [
    None,
    ("source", "target", "time"),
    ("From", "To", "Date"),
    ("src_id", "dst_id", "created_at"),
    ("caller", "callee", "when"),
    ("SOURCE_ACCOUNT", "TARGET_ACCOUNT", "TIMESTAMP"),
]
DATES = [
    *("%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%y-%m-%d", "%m/%d/%y", "%d-%b-%Y", "%b %d, %Y"),
    *("%Y-%m-%dT%H:%M:%SZ", "%Y%m%d%H%M", "%Y%m%d%H%M%S", "%Y%m%d %H%M", "%d/%m/%Y-%H:%M", "%m/%d/%Y %I:%M %p"),
    *("%d%m%Y", "unix", "serial"),
]
NAMES = ["{}", "n{}", "#{}", "10.0.0.{}", "Zoë {}", "4917000000{}"]
PACKERS = {"csv": bytes, "csv.gz": gzip.compress, "csv.bz2": bz2.compress, "csv.xz": lzma.compress}


def spelled(seconds, spelling):
    if spelling in ("unix", "serial"):
        return str(seconds if spelling == "unix" else seconds / 86400 + 25569)
    return datetime.fromtimestamp(seconds, UTC).strftime(spelling)


def random_table(rng):
    """The table, whether it has a header, and its true events."""
    name, spelling, header = rng.choice(NAMES), rng.choice(DATES), rng.choice(HEADERS)
    step = 60 if "%M" in spelling or spelling == "unix" else 86400
    start, span = rng.randrange(12_000, 19_000) * 86400, rng.choice([8, 90, 900]) * 86400
    truth = [
        (*map(name.format, rng.sample(range(1, 13), 2)), start + rng.randrange(0, span, step))
        for _ in range(rng.randrange(25, 60))
    ]
    source, target, time = zip(*truth, strict=True)
    columns = list(zip(header or "abc", (source, target, [spelled(one, spelling) for one in time]), strict=True))
    columns.insert(rng.randrange(3), columns.pop())
    extras = {
        "kind": [rng.choice(["call", "text"]) for _ in truth],
        "cost": [f"{rng.randrange(99)}.25" for _ in truth],
        "row": [str(number) for number in range(len(truth))],
        "day": [str(datetime.fromtimestamp(one, UTC).day) for one in time],
    }
    for extra in rng.sample(list(extras)[: 4 if header and span > 31 * 86400 else 3], rng.randrange(2)):
        columns.insert(0 if extra == "row" else rng.randrange(len(columns) + 1), (extra, extras[extra]))
    return pd.DataFrame(dict(columns)), bool(header), sorted(truth)


def saved(table, headed, rng):
    container = rng.choice([*PACKERS, "zip", "tar", "parts", "xlsx", *["parquet", "json", "jsonl", "frame"] * headed])
    path = Path(f"edges.{container}")
    separator, ending = rng.choice(",;\t| "), rng.choice(["\n", "\r\n", "\r"])

    def text(rows):
        return rows.to_csv(sep=separator, header=headed, index=False, lineterminator=ending)

    if container in PACKERS:
        path.write_bytes(PACKERS[container](text(table).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))))
    elif container in ("zip", "tar", "parts"):
        Path("parts").mkdir()
        for index, part in enumerate([table[:12], table[12:]] if container == "parts" else [table]):
            Path(f"parts/part-{index}.csv").write_bytes(text(part).encode())
        return "parts" if container == "parts" else shutil.make_archive("edges", container.replace("t", "bzt"), "parts")
    elif container == "xlsx":
        table.to_excel(path, header=headed, index=False)
    elif container == "parquet":
        table.to_parquet(path)
    elif container != "frame":
        table.to_json(path, orient="records", lines=container == "jsonl")
    return table if container == "frame" else path


@pytest.mark.parametrize("seed", range(150))
def test_it_is_read_as_that_graph_or_asked_about(seed):
    rng = random.Random(seed)
    table, headed, truth = random_table(rng)
    source = saved(table, headed, rng)
    # Read at once, there is one graph. Asked about, one of the offers must lead to it.
    if not any(sorted(events(graph)) == truth for graph in graphs(source, snapshots=3)):
        assert sorted(events(bench.load(source, snapshots=3))) == truth, table.head()
