"""Files that are easy to misread. Where the reader asks, its first offer is pasted in."""

import gzip
import io
import shutil
import tarfile
import tracemalloc
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import bench
from asking import events, graphs, offers, sizes
from bench.data import containers
from bench.data.profiles import as_written, profile
from support import cli, write

DAY = 86400


def file(text, name="edges.csv"):
    return write(name, text.replace("/ ", "\n") + "\n")


def folder(**texts):
    for name, text in texts.items():
        file(text, f"data/{name}")
    return "data"


def first(source, **options):
    return next(graphs(source, **options))


def pairs(graph):
    return " ".join(f"{u}-{v}" for u, v, _ in events(graph))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("seen_time,day,id1,id2/ 0,31,a,b/ 90000,1,b,c", "a-b b-c"),
        ("from,to,month,sent/ a,b,12,2019-12-30/ b,c,1,2020-01-02", "a-b b-c"),
        ("from,to,time,day_of/ a,b,1700,2020-01-01/ b,c,900,2020-01-02", "a-b b-c"),
        ("from,to,time,date/ a,b,2300,20200101/ b,c,0100,20200102", "a-b b-c"),
        ("from,to,day,elapsed/ a,b,31,0/ b,c,1,90000", "a-b b-c"),
        ("Oz meets Ur 2011-05-01/ Ur warns Ys 2011-05-02/ Ys meets Oz 2011-05-03", "Oz-Ur Ur-Ys Ys-Oz"),
        ("subject,predicate,object,time/ Oz,meets,Ur,1/ Ur,meets,Ys,2", "Oz-Ur Ur-Ys"),
        ("3 9 4 10 0/ 4 8 5 10 0/ 5 9 3 20 0", "3-4 4-5 5-3"),
        ("0,a,b,1600000000/ 1,b,c,1600000001/ 2,c,a,1600000002", "a-b b-c c-a"),
        ("Source page,Target page,Post,Timestamp/ a,b,k1,1/ b,c,k2,2", "a-b b-c"),
        ("t u v/ 20200101 0930 a b/ 20200101 0845 b c", "b-c a-b"),
        ("20200101 0930\t1\t2/ 20200101 0945\t2\t3", "1-2 2-3"),
        ("2020-01-01,a,b/ 2020-01-02,b,c", "a-b b-c"),
        ("1,1600000000,2/ 2,1600000001,3/ 3,1600000002,1", "1-2 2-3 3-1"),
        ("source,target,time/ #1,#2,1/ #3,#1,2", "#1-#2 #3-#1"),
        ("source,target,time/ #1,ann,1/ #2,ann,2", "#1-ann #2-ann"),
        ("4::20::3::978300001/ 5::21::1::978300002", "4-20 5-21"),
        ("% sym dynamic/ 1 2 +1 5/ 2 3 +1 6/ 1 2 -1 7", "1-2 2-3"),
        ("u,v,t,op/ a,b,1,add/ a,b,2,remove/ b,c,3,add", "a-b b-c"),
        ("u,v,t,sign/ a,b,1,+/ b,c,2,-", "a-b b-c"),
        ('[{"from": "a", "to": "b", "ts": 1},/ {"from": "b", "to": "007", "ts": 2}]', "a-b b-007"),
        ('{"from": "a", "to": "b", "ts": 1}/ {"from": "b", "to": "c", "ts": 2}', "a-b b-c"),
    ],
)
def test_the_ends_and_their_order(text, expected):
    assert pairs(first(file(text), snapshots="each")) == expected


def test_a_question_is_exit_2_and_its_offer_can_be_pasted():
    path = file("Oz meets Ur 2011-05-01/ Ur warns Ys 2011-05-03")
    asked = cli("inspect", path)
    assert asked.returncode == 2
    offer = asked.stderr.split("Add ")[1].split(" (")[0]
    shown = cli("inspect", path, *offer.split(), "--snapshots", "day", "--no-bipartite").stdout
    for part in ("3 nodes", "Oz, Ur, Ys", "unused     column 2", "from 2011-05-01 to 2011-05-03", "2   2011-05-03"):
        assert part in shown


@pytest.mark.parametrize(
    ("heading", "cells", "seconds"),
    [
        ("time", ["20200101 0130", "20200102 2359"], [5400, 2 * DAY - 60]),
        ("time", ["20200101013005", "20200102000000"], [5405, DAY]),
        ("time", ["2020010101", "2020010200"], [3600, DAY]),
        ("time", ["202001", "202002"], [0, 31 * DAY]),
        ("time", ["01012020", "13012020"], [0, 12 * DAY]),
        ("time", ["01/01/2020-07:55", "13/01/2020-00:00"], [28500, 12 * DAY]),
        ("time", ["12/32/2019-01:00", "01/13/2020-00:00"], [3600, 12 * DAY]),
        ("time", ["20-01-01", "20-01-25"], [0, 24 * DAY]),
        ("time", ["13.01.20", "29.01.20"], [12 * DAY, 28 * DAY]),
        ("date", ["200101", "200125"], [0, 24 * DAY]),
        ("date", ["43831.5", "43833"], [DAY / 2, 2 * DAY]),
        ("time", ["43831.5", "43833"], [DAY / 2, 2 * DAY]),
    ],
)
def test_a_number_that_spells_a_date_is_a_date(heading, cells, seconds):
    graph = first(file(f"source,target,{heading}/ " + "/ ".join(f"a,b,{cell}" for cell in cells)))
    assert list(graph.events.time - 1577836800) == seconds


def test_a_year_of_two_digits_and_serial_days_are_asked_about_and_a_flag_beats_a_guess():
    assert offers(file("a,b,21-10-09/ b,c,22-02-27")) == ["--date-order year-first", "--date-order day-first"]
    assert offers(file("a,b,44000/ b,c,44100")) == ["--times serial-days", "--times numbers"]
    assert list(bench.load(file("a,b,20200101/ b,c,20200102"), times="numbers").events.time) == [20200101, 20200102]
    assert events(bench.load(file("a b 2020-01-01 1:00 PM")))[0][2] == 1577836800 + 13 * 3600


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,20220429/ b,c,20220431/ c,d,20220501", {}, "line 2: the time '20220431' is not a date"),
        ("lender,debtor,lent_on/ a,b,1", {"columns": "lender,debtor,lent_at"}, "'lent_at'. Did you mean 'lent_on'"),
        ("id,source,target,time/ 1,a,b,1", {"columns": "source,target,time"}, "Add --columns _,source,target,time"),
        ("u,v,t/ 1.23457E+11,5,1", {}, "line 2: the source '1.23457E.11' has lost digits"),
        ("a,b/ b,c", {}, "needs source, target, time, and this one has 2 cells"),
        ("u,v,start,end/ a,b,5,3", {}, "line 2: the end '3' comes before its start"),
        ('<?xml version="1.0"?>/ <gexf version="1.3">', {}, "is GEXF"),
        ("<graphml><graph/></graphml>", {}, "is GraphML"),
        ("graph [/   node [/ ]/ ]", {}, "is GML"),
        ('{"nodes": [{"id": 1}], "links": [{"source": 1}]}', {}, "is JSON"),
        ('[{"u": 1,', {}, "is JSON"),
    ],
)
def test_what_is_refused_is_named(text, options, message):
    with pytest.raises(bench.BenchError, match=message):
        bench.load(file(text), **options)


@pytest.mark.parametrize("cut", [None, 6, "day", "hour"])
@pytest.mark.parametrize("stray", ["1970-01-01", "2203-05-01"])
def test_a_stray_time_that_empties_the_cut_is_named(cut, stray):
    dates = list(pd.date_range("2023-01-01", periods=300).strftime("%F"))
    dates[41] = stray
    path = file("/ ".join(f"a,b,{date}" for date in dates))
    with pytest.raises(bench.BenchError, match=f"line 42: the time {stray} .* from 2023-01-01 to 2023-10-27"):
        bench.load(path, snapshots=cut)
    assert list(np.diff(first(path, snapshots=cut).bounds)) == [30] * 10


@pytest.mark.parametrize(
    "header",
    [
        "userId,movieId,rating,timestamp",
        "customer,product_code,amount,date",
        "pupil_id,school_id,grade,time",
        "user_address,token_address,value,timestamp",
        "user,subreddit,num_words,ts",
    ],
)
def test_two_kinds_of_node_count_apart_unless_the_user_says_otherwise(header):
    path = file(header + "/ 1,1,4,10/ 1,2,3,11/ 2,3,5,12")
    assert (len(first(path).names), first(path).bipartite) == (5, True)
    assert not first(path, bipartite=False).bipartite


@pytest.mark.parametrize("header", ["user_id,friend_id", "caller_id,callee_id", "winner,loser", "item1,item2", "x,y"])
def test_two_words_for_one_kind_of_node_are_one_side(header):
    assert bench.load(file(header + ",time/ 1,2,1/ 2,3,2/ 3,1,3")).names == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "cut", "expected"),
    [
        ("From,To,Start,End/ a,b,1990,1993/ b,c,1991,1991/ c,d,1993,1993", "year", [1, 2, 1, 2]),
        ("who,whom,since,until/ a,b,2020-01-31,2020-03-01/ b,c,2020-02-10,", "month", [1, 2, 2]),
        ("source,target,onset,terminus/ a,b,0,10/ b,c,6,7", 5, [1, 1, 1, 2, 1]),
        ("a,b,1990,1992/ b,c,1991,1991", "year", [1, 2, 1]),
        ("start,end,time/ 1,2,5/ 2,3,6", "each", [1, 1]),
    ],
)
def test_an_interval_is_an_edge_in_each_snapshot_that_it_touches(text, cut, expected):
    graph = first(file(text), snapshots=cut)
    assert sizes(graph) == expected
    assert (np.diff(graph.events.time) >= 0).all()


@pytest.mark.parametrize(
    "names",
    [
        "12-2018.csv 01-2019.csv 02-2019.csv",
        "Q4_2018.csv Q1_2019.csv Q2_2019.csv",
        "12-18.csv 01-19.csv 02-19.csv",
        "30.12.2018.csv 02.01.2019.csv 01.02.2019.csv",
        "e12302018.csv e01022019.csv e02012019.csv",
        "2018-12-30.csv 2019-01-02.csv 2019-02-01.csv",
        "2018/12.csv 2019/01.csv 2020/01.csv",
    ],
)
def test_files_are_ordered_by_the_dates_in_their_paths(names):
    folder(**{name: f"hub n{index}" for index, name in enumerate(names.split())})
    for source in ("data", shutil.make_archive("all", "gztar", "data"), shutil.make_archive("all", "zip", "data")):
        assert events(bench.load(source)) == [("hub", f"n{index}", index) for index in range(3)]


def test_the_parts_of_one_table_go_by_its_time():
    parts = folder(**{"part-0.csv": "u,v,time/ a,b,2/ b,c,1", "part-1.csv": "u,v,time/ c,d,1/ a,d,3"})
    assert sizes(bench.load(parts, snapshots="each")) == [2, 1, 1]


def test_files_that_agree_with_their_times_are_snapshots_unless_cut_anew():
    days = folder(**{"d1.csv": "u,v,time/ a,b,1/ b,c,2", "d2.csv": "u,v,time/ c,d,3"})
    assert (sizes(bench.load(days)), sizes(bench.load(days, snapshots="each"))) == ([2, 1], [1, 1, 1])


def test_a_time_that_starts_over_in_each_file_is_asked_about():
    days = folder(**{"day1.csv": "u,v,time/ a,b,500/ b,c,900", "day2.csv": "u,v,time/ c,d,100"})
    assert [sizes(graph) for graph in graphs(days, snapshots="each")] == [[2, 1], [1, 1, 1]]


def test_a_time_before_the_nodes_in_a_folder_is_no_node():
    days = folder(**{"d1.txt": "1300000000 1 2/ 1300000020 2 3", "d2.txt": "1300090000 3 4"})
    assert first(days, snapshots="day").names == ["1", "2", "3", "4"]


def test_weights_in_a_folder_are_read_or_asked_about():
    Path("data").mkdir()
    for index in range(2):
        nx.write_edgelist(nx.Graph([("a", "b", {"weight": 7, "kind": "x"}), ("b", "c")]), f"data/g{index}.txt")
    assert list(bench.load("data", weighted=True).events.weight) == [7, 1, 7, 1]
    folder(**{"g0.txt": "a b x 7/ b c y 2", "g1.txt": "a c x 3"})
    assert list(first("data", weighted=True).events.weight) == [7, 2, 3]


def test_carriage_returns_alone_in_a_folder():
    write("data/1.csv", "Source,Target\ra,b\rb,c")
    write("data/2.csv", "Source,Target\r#c,#d")
    assert sizes(bench.load("data")) == [2, 1]


def test_a_workbook_and_konects_own_archive():
    rows = [["Calls", None, None], ["From", "To", "When"], [12345678901, "007", pd.Timestamp("2020-01-01 01:00")]]
    with pd.ExcelWriter("calls.xlsx") as book:
        pd.DataFrame([["Made by hand"]]).to_excel(book, sheet_name="Notes", header=False, index=False)
        pd.DataFrame(rows).to_excel(book, sheet_name="Calls", header=False, index=False, startcol=1)
    assert events(bench.load("calls.xlsx")) == [("12345678901", "007", 1577840400)]
    folder(**{"x/README.x": "words", "x/meta.x": "name: x", "x/out.x": "% bip unweighted/ 1 1 1 5"})
    assert bench.load(shutil.make_archive("download.tsv.x", "bztar", "data")).names == ["source:1", "target:1"]


def test_second_labels_are_counted_and_a_label_per_event_is_refused():
    table = pd.DataFrame({"u": [0, 1, 2], "v": [1, 2, 3], "t": 1, "fraud": [0, 1, 0]})
    graph = bench.load(table, labels=file("0 red big/ 1 red small/ 2 blue", "labels.txt"))
    assert graph.notes["dropped"] == {"value after a node's first label": 2}
    for labels in (table["fraud"], [0, 1, 0]):
        with pytest.raises(bench.BenchError, match="event_labels=COLUMN"):
            bench.load(table, labels=labels)


def test_ids_that_have_been_floats_meet_those_that_have_not():
    table = pd.DataFrame({"u": [49170000001, 49170000002], "v": [49170000002.0, 49170000001.0], "t": [1, 2]})
    assert bench.load(table).names == ["49170000001", "49170000002"]
    with pytest.raises(bench.BenchError, match="row 1: the target is a float too large to be exact"):
        bench.load(table.assign(v=1e17))


def test_arrays_of_edges_are_no_matrices():
    arrays = [np.array([[0, 1, 5], [1, 5, 7]]), np.empty((2, 0), int), np.array([[0, 7], [7, 0]])]
    for given in (arrays, [array.T for array in arrays]):
        assert pairs(bench.load(given)) == "0-1 1-5 5-7 0-7"
    assert pairs(bench.load([np.array([[0, 1], [1, 0]])])) == "0-1"


def test_a_history_that_the_user_gives_is_where_scoring_starts():
    path = file("/ ".join(f"b,a,{time}/ a,c,{time}" for time in range(12)))
    starts = [bench.load(path, **given).scored_steps.start for given in ({}, {"history": 9}, {"history": 12})]
    assert starts == [6, 9, 6]
    assert bench.load(f"{path}[history=9]").recorded.scored_steps.start == 9
    assert bench.load(path, history=3).first_scored is None
    assert [bench.load(name).scored_steps.start for name in ("pubmed", "pubmed[history=15]")] == [5, 15]


@pytest.mark.parametrize("name", ["e.gz", "e.zip", "e.tar.gz", "inner.tar", "data", "e.xlsx", "e.parquet"])
def test_nothing_unpacks_past_the_limit(name, monkeypatch):
    monkeypatch.setattr(containers, "ALWAYS_ALLOWED", 1 << 20)
    content = b"1 2 3\n" * 5_000_000
    packed = gzip.compress(content, 6)
    if name.endswith((".tar", ".tar.gz")):
        data, entry = content if name == "e.tar.gz" else packed, tarfile.TarInfo("e.txt")
        entry.size = len(data)
        with tarfile.open(name, "w:gz" if name == "e.tar.gz" else "w") as archive:
            archive.addfile(entry, io.BytesIO(data))
    elif name.endswith((".zip", ".xlsx")):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("e.txt" if name == "e.zip" else "xl/workbook.xml", content)
    elif name == "e.parquet":
        pd.DataFrame(np.zeros((2_000_000, 3), np.int8), columns=["u", "v", "t"]).to_parquet(name)
    else:
        write("data/e.gz" if name == "data" else name, "").write_bytes(packed)
    tracemalloc.start()
    with pytest.raises(bench.BenchError, match=r"unpacks to more than .* The limit is 200 times"):
        bench.load(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(content) / 2


def test_a_large_packed_file_within_the_limit_is_read_whole(monkeypatch):
    monkeypatch.setattr(containers, "ALWAYS_ALLOWED", 10)
    Path("e.gz").write_bytes(gzip.compress(b"a b 1\nb c 2\nc d 3\n"))
    assert pairs(bench.load("e.gz")) == "a-b b-c c-d"


def test_the_profile_speaks_in_the_users_times():
    graph = bench.load(file("u,v,date,note/ a,b,2020-01-01,x/ a,a,2020-01-01,x/ b,c,2020-01-03,y"), snapshots="day")
    facts = profile(graph)
    assert facts["snapshot_starts"] == facts["snapshot_ends"] == ["2020-01-01", None, "2020-01-03"]
    assert facts["reading"] == (
        "3 events among 3 nodes, from 2020-01-01 to 2020-01-03, in 3 snapshots; unused: note; dropped 1 (self-loop)"
    )
    assert list(as_written(graph, graph.events.time)) == [np.datetime64("2020-01-01"), np.datetime64("2020-01-03")]
    plain = bench.load(file("a,b,7/ b,c,9"), snapshots=1)
    assert (profile(plain)["first_time"], profile(plain)["last_time"], profile(plain)["unused_columns"]) == (7, 9, [])
    assert as_written(plain, plain.events.time).dtype == np.int64


def test_a_dataset_takes_a_name_and_a_file_may_have_an_equals_sign():
    file("a,b,1/ b,c,2", "year=2020.csv")
    assert bench.load("year=2020.csv[snapshots=2]").notes["name"] == "year=2020[snapshots=2]"
    file("a,b,1", "day=1/e.csv")
    assert bench.load("day=1").names == bench.load("day=1[snapshots=1]").names == ["a", "b"]
    named = bench.load("Our calls=./year=2020.csv[snapshots=2]")
    assert (named.notes["name"], len(named)) == ("Our calls", 2)
    assert bench.load("Small=sbm[nodes=20]").notes["name"] == "Small"
    with pytest.raises(bench.BenchError, match="both named 'A'"):
        bench.run("random", ["A=sbm[nodes=20]", "A=sbm[nodes=30]"], "timing", dry_run=True)
