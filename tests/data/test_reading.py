import gzip
import shutil
import time
import zipfile
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import bench
from asking import events
from bench.data.profiles import profile
from support import write

ROWS = [("ann", "bob", 1), ("bob", "cy", 2), ("cy", "dee", 5), ("ann", "dee", 9)]
CLEAN = "source,target,time\n" + "".join(f"{u},{v},{t}\n" for u, v, t in ROWS)


def load(text, **options):
    Path("edges.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return bench.load("edges.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n\n,,\n"),
        CLEAN.partition("\n")[2],
        CLEAN.replace("source,target,time", "From,To,Time Stamp"),
        CLEAN.replace("source,target,time", "caller one,caller two,moment"),
        CLEAN.replace("ann", '"ann"'),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        "# " + CLEAN,
        "sep=,\n" + CLEAN,
        "Our calls, 2020\n\n" + CLEAN,
        "Calls,,\n" + CLEAN,
        "% a comment\n" + CLEAN + "# the end, at last, 3\n#ann,cy,4\n",
        CLEAN + "source,target,time\n",
        "time,note,target,source\n" + "".join(f'{t},"a, b\nc",{v},{u}\n' for u, v, t in ROWS),
        ",u,i,ts,label,idx\n" + "".join(f"0,{u},{v},{t},0,1\n" for u, v, t in ROWS),
        "t i j\n" + "".join(f"{t} {u} {v}\n" for u, v, t in ROWS),
        "timestamp,source,destination,weight\n" + "".join(f"{t},{u},{v},3\n" for u, v, t in ROWS),
        "% asym positive\n% 4 4 4\n" + "".join(f"{u} {v}\t7 {t}\n" for u, v, t in ROWS),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert events(load(text)) == ROWS


def test_containers():
    Path("a.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("readme.html", "<p>hello")
        archive.writestr("a.edges", CLEAN)
    frame = pd.DataFrame(ROWS, columns=["src", "dst", "ts"])
    frame.to_parquet("a.parquet")
    assert [events(bench.load(source)) for source in ("a.csv.gz", "a.zip", "a.parquet", frame)] == [ROWS] * 4


def test_a_folder_is_read_in_numeric_order_with_its_empty_snapshots():
    for name, text in {"day2.txt": "a b\n", "day10.txt": "b c\nc d\n", "day3.txt": "", "README": "x"}.items():
        write(f"days/{name}", text)
    for source in ("days", shutil.make_archive("days", "gztar", "days")):
        assert profile(bench.load(source))["edges_per_snapshot"] == [1, 0, 2]


def test_matrices_and_networkx_graphs_agree():
    graphs = [nx.path_graph(4), nx.star_graph(3)]
    matrices = [sparse.csr_array(nx.to_numpy_array(graph)) for graph in graphs]
    assert bench.load(graphs, weighted=True).fingerprint == bench.load(matrices, weighted=True).fingerprint


def test_ids_are_names():
    assert len(load("3,70,1\n70,9000000000,2\n").names) == 3
    assert sorted(load("ann,007,1\n7,NA,2\n").names) == ["007", "7", "NA", "ann"]
    assert sorted(load("0,007,1\n7,00,2\n").names) == ["0", "00", "007", "7"]
    assert load("1,2.0,1\n2,3.0,2\n").names == ["1", "2", "3"]
    assert load("Jose\u0301,b,1\nJos\u00e9,c,2\n").names == ["José", "b", "c"]
    assert sorted(load("#rust,#go,1\n#go,#zig,2\n").names) == ["#go", "#rust", "#zig"]
    assert load("Zoë,José,1\n".encode("cp1252")).names == ["Zoë", "José"]


def test_the_two_sides_of_a_bipartite_graph_count_apart():
    jodie = (
        "user_id,item_id,timestamp,state_label,comma_separated_list_of_features\n1,1,0.0,0,0.1,0.2\n2,1,1.0,0,0.3,0.4\n"
    )
    for graph in (load("1,1,0\n2,1,1\n", bipartite=True), load(jodie), load("% bip unweighted\n1 1 1 0\n2 1 1 1\n")):
        assert graph.names == ["source:1", "target:1", "source:2"]
        assert graph.notes["dropped"] == {}


def test_one_undirected_edge_whichever_way_it_is_written():
    text = "a,b,1\nb,a,1\n"
    assert profile(load(text, snapshots=1))["edges_per_snapshot"] == [1]
    assert profile(load(text, snapshots=1, directed=True))["edges_per_snapshot"] == [2]
    assert [load(text, snapshots=1, weighted=flag).snapshot(0).adjacency[0, 1] for flag in (False, True)] == [1, 2]


def test_times_are_ordered_as_numbers():
    assert list(load("1,2,10\n3,4,2\n5,6,9\n").events.time) == [2, 9, 10]
    assert list(load("a,b,10\nb,c,2\nc,d,9\n").events.time) == [2, 9, 10]


@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.sampled_from("wxyz"), st.integers(0, 4), st.integers(1, 3)), min_size=1
    ),
    st.randoms(),
)
def test_row_order_never_matters(rows, random):
    def graph():
        return bench.load(pd.DataFrame(rows, columns=["source", "target", "time", "weight"]), weighted=True)

    before = graph()
    random.shuffle(rows)
    assert graph().fingerprint == before.fingerprint
    first_seen = np.unique(np.column_stack([before.events.source, before.events.target]), return_index=True)[1]
    assert (np.diff(first_seen) > 0).all()


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo", "America/Los_Angeles"])
def test_a_date_is_the_same_instant_in_any_zone(zone, monkeypatch):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    try:
        for date in ("2020-01-01", "2020/01/01", "1 Jan 2020", "20200101", "2020-01-01T09:00:00+09:00", "01.01.2020"):
            assert load(f"a,b,{date}\n").events.time[0] == 1577836800, date
    finally:
        monkeypatch.undo()
        time.tzset()


@pytest.mark.parametrize(
    "text",
    ["a b 2020-01-01 01:00\n", "u v t w\na b 2020-01-01 01:00 1\n", "time,date,from,to\n1:00 AM,2020-01-01,a,b\n"],
)
def test_a_date_and_its_time_of_day_in_two_cells(text):
    assert events(load(text, weighted=True)) == [("a", "b", 1577836800 + 3600)]


def test_the_order_of_day_and_month_is_settled_or_asked_for():
    with pytest.raises(bench.BenchError, match=r"line 1.*03/04/2020.*ambiguous.*--date-order"):
        load("a,b,03/04/2020\n")
    april, march = 1585872000, 1583280000
    assert load("a,b,03/04/2020\n", date_order="day-first").events.time[0] == april
    assert load("a,b,03/04/2020\nb,c,25/04/2020\n").events.time[0] == april
    assert load("a,b,03/04/2020\nb,c,04/25/2020\n").events.time[0] == march


@pytest.mark.parametrize(
    ("times", "options", "sizes"),
    [
        (["2020-01-01", "2020-01-02", "2020-01-05"], {"snapshots": "day"}, [1, 1, 0, 0, 1]),
        (["2020-01-01", "2020-01-02", "2020-01-05"], {"snapshots": "day", "drop_empty": True}, [1, 1, 1]),
        (["2020-01-01", "2020-01-02", "2020-01-05"], {"snapshots": "day", "cumulative": True}, [1, 2, 2, 2, 3]),
        (["2020-01-05", "2020-01-06", "2020-01-12"], {"snapshots": "week"}, [1, 2]),
        (["2020-01-05", "2020-01-06", "2020-01-12"], {"snapshots": "7d"}, [2, 1]),
        (["2020-01-31", "2020-02-01", "2020-04-01"], {"snapshots": "month"}, [1, 1, 0, 1]),
        ([1600000000000, 1600000001000, 1600086400000], {"snapshots": "1d"}, [2, 1]),
        ([2001, 2001, 2003], {"snapshots": "year"}, [2, 0, 1]),
        ([0, 1, 2, 100], {"snapshots": 2}, [3, 1]),
        ([0, 1, 2, 100], {"snapshots": 2, "equal_count": True}, [2, 2]),
        ([0, 1, 1, 100], {"snapshots": 2, "equal_count": True}, [3, 1]),
    ],
)
def test_cuts(times, options, sizes):
    text = "".join(f"hub,n{row},{moment}\n" for row, moment in enumerate(times))
    assert profile(load(text, **options))["edges_per_snapshot"] == sizes


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN + "\neve,fay\n", {}, r"edges.csv, line 7: .*no time"),
        (CLEAN + "eve,fay,soon\n", {}, r"edges.csv, line 6: the time 'soon'"),
        (CLEAN + "Lee, Eve,fay,3\n", {}, r"line 6: .*4 cells"),
        ("1,2\n1,3,4\n2,3,5\n3,4,6\n", {}, r"line 1: .*no time"),
        ("1,2,x\n1,3,4\n2,3,5\n3,4,6\n", {}, r"line 1: the time 'x'"),
        ("u,v,t,w\na,b,1,2\nb,c,2,-1\n", {"weighted": True}, r"line 3: the weight '-1'"),
        ("u,v,t,w\na,b,1,NaN\n", {"weighted": True}, r"line 2: the weight 'NaN'"),
        ("u;v;t\na;b;1,234\n", {}, "decimal comma or a thousands"),
        ("20 1 2\n20 2 3\n40 3 1\n60 1 2\n", {}, "--columns time,source,target"),
        ("1 2 5 3\n2 3 4 9\n", {}, "--columns"),
        ("ann,bob,soon\nann,cy,1\nbob,cy,2\n", {}, "line 1: the time 'soon'"),
        ("a,b,45352\nb,c,45380\n", {}, "serial dates"),
        ("a,b,1\nb,c,30\n", {"snapshots": "7d"}, "--snapshots 7s"),
        ("row,source,target\n1,a,b\n", {}, "clearly the time"),
        ("a,b,0\nb,c,1000000000\n", {"snapshots": "1s"}, "1,000,000,001 snapshots; the limit is 10,000"),
        (CLEAN, {"snapshots": "mnth"}, "Did you mean 'month'"),
        (CLEAN, {"columns": "source,traget,time"}, "Did you mean 'target'"),
        ("", {}, "no rows"),
        ("source,target,time\n", {}, "no rows"),
        (bytes(range(256)) * 9, {}, "not a text file"),
    ],
)
def test_bad_input_is_named(text, options, message):
    with pytest.raises(bench.BenchError, match=message):
        load(text, **options)


def test_a_decimal_comma_and_an_unused_bad_weight():
    assert list(load("u;v;t;w\na;b;0,5;-1\nb;c;1,25;x\n").events.time) == [0.5, 1.25]


@pytest.mark.parametrize("header", ["", "node,label\n", "Members\n\nID,Class\n"])
def test_a_labelled_node_with_no_edge_is_left_out_and_counted(header):
    graph = load(CLEAN, labels=write("labels.csv", header + "ann,x\nbob,y\ncy,\nzed,z\n"))
    assert (graph.truth.classes, list(graph.labels_at(0))) == (["x", "y"], [0, 1, -1, -1])
    assert graph.notes["dropped"] == {"labelled node with no edge": 1}


@pytest.mark.parametrize("change", ["time\nann,x,0\nann,y,6", "snapshot\nann,x,0\nann,y,1"])
def test_a_label_holds_until_it_changes(change):
    graph = load(CLEAN, snapshots=2, labels=write("labels.csv", f"node,label,{change}\n"))
    assert [graph.labels_at(index)[0] for index in range(2)] == [0, 1]


def test_two_labels_for_one_node_are_refused():
    with pytest.raises(bench.BenchError, match=r"line 3: the node 'ann' has two labels"):
        load(CLEAN, labels=write("labels.csv", "ann,x\nbob,x\nann,y\n"))


def test_the_profile_counts_what_was_dropped_and_what_repeats():
    facts = profile(load("a,b,0\na,a,0\n\nb,a,1\nb,c,1\n", snapshots=2))
    assert (facts["nodes"], facts["events"], facts["dropped"]) == (3, 4, {"empty row": 1, "self-loop": 1})
    assert (facts["new_nodes_per_snapshot"], facts["repeated_edges_per_snapshot"]) == ([2, 1], [0, 1])


@pytest.mark.parametrize(
    "spelling",
    [
        "%d/%m/%Y %H:%M:%S",
        "%d.%m.%y %H:%M:%S.%f",
        "%d/%m/%Y %I:%M:%S %p",
        "%Y/%m/%d %H:%M:%S +05:30",
        "%d-%m-%YT%H:%M:%S%z",
        "%a %b %d %H:%M:%S %Y",
        "%B %d %Y %I:%M:%S%p",
    ],
)
@given(st.lists(st.datetimes(datetime(2001, 1, 1), datetime(2026, 1, 1)), min_size=1, max_size=5))
def test_every_spelling_of_a_time_gives_its_instant(spelling, moments):
    zone = timezone(timedelta(hours=5, minutes=30)) if spelling.endswith(("z", "30")) else UTC
    moments = [each.replace(tzinfo=zone, microsecond=each.microsecond * ("%f" in spelling)) for each in moments]
    frame = pd.DataFrame({"source": "a", "target": "b", "time": [each.strftime(spelling) for each in moments]})
    found = bench.load(frame, date_order="day-first", snapshots=1).events.time
    assert found == pytest.approx(sorted(each.timestamp() for each in moments), rel=0, abs=1e-5)


@pytest.mark.parametrize("clock", ["10:61", "25:00", "10:30:75", "13:15 AM"])
def test_an_impossible_time_of_day_is_refused(clock):
    with pytest.raises(bench.BenchError, match=f"line 2.*{clock}.*not a date"):
        load(f"a,b,13/04/2020 10:15\nb,c,13/04/2020 {clock}\n")


def test_the_recorded_graph_keeps_self_loops_and_the_order_within_one_time():
    graph = load("y,x,5\nz,z,1\nb,a,5\ny,x,5\nx,a,0\n", snapshots="each", drop_empty=True)
    assert events(graph) == [("x", "a", 0), ("b", "a", 5), ("y", "x", 5), ("y", "x", 5)]
    assert events(graph.recorded) == [("x", "a", 0), ("z", "z", 1), ("y", "x", 5), ("b", "a", 5), ("y", "x", 5)]
    assert graph.recorded.names == ["x", "a", "z", "y", "b"]
    assert (list(graph.bounds), list(graph.recorded.bounds)) == ([0, 1, 4], [0, 1, 5])
    assert load(CLEAN).recorded is None
