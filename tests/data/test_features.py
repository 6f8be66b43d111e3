"""Features of nodes and events, and event labels, from every kind of source."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from asking import events, graphs, offers
from bench.data.profiles import profile
from support import write

TABLE = pd.DataFrame({"source": list("abca"), "target": list("bcdd"), "time": [1, 2, 3, 4]})


def marked(cells):
    rows = "".join(f"a;b;{time};{cell}\n" for time, cell in enumerate(cells.split(" ")))
    return write("e.csv", "u;v;t;mark\n" + rows)


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("u,v,t,gain,paid\n", {"event_features": "gain,paid"}),
        ("u,v,t,gain,paid\n", {"event_features": ["Gain", 5]}),
        ("", {"event_features": "4-5"}),
        ("", {"columns": "source,target,time,feature,feature"}),
    ],
)
def test_event_features_follow_their_events(header, options):
    graph = bench.load(write("e.csv", header + "b,c,9,-2.5,true\na,a,1,7,no\na,b,1,NA,false\n"), **options)
    assert graph.events.features.tolist() == [[0, 0], [-2.5, 1]]
    assert graph.recorded.events.features.tolist() == [[7, 0], [0, 0], [-2.5, 1]]
    assert graph.events.features.dtype == np.float32


@given(st.lists(st.sampled_from(["red", "green", "blue", None]), min_size=3, max_size=3))
def test_a_rows_features_tell_nothing_of_later_rows(later):
    def features(kinds, sizes):
        return bench.load(TABLE.assign(kind=kinds, size=sizes), event_features="kind,size").events.features

    found = features(["red", *later], [2, None, 1e6, -5])
    assert (found[0] == features("red", 2)[0]).all()
    assert [bool((row[:16] == found[0, :16]).all()) for row in found[1:]] == [kind == "red" for kind in later]
    assert [not row[:16].any() for row in found[1:]] == [kind is None for kind in later]


@pytest.mark.parametrize(
    "given",
    [
        "node,x,y\nb,3,4\na,1,-2\nzed,9,9\n",
        "a 1 -2\nb 3 4\n",
        "who;x;y\na;1,0;-2\nb;3;4\n",
        ",0,1\na,1,-2\nb,3,4\n",
        {"a": [1, -2], "b": np.array([3, 4])},
        {"a": {"x": 1, "y": -2}, "b": {"x": 3, "y": 4}},
        pd.DataFrame({"x": [1, 3], "y": [-2, 4]}, index=["a", "b"]),
        pd.DataFrame({"x": [1, 3], "node": ["a", "b"], "year": [-2, 4]}),
    ],
)
def test_fixed_node_features(given):
    graph = bench.load(TABLE, snapshots=2, node_features=write("n.csv", given) if isinstance(given, str) else given)
    assert graph.snapshot(0).node_features.tolist() == [[1, -2], [3, 4], [0, 0]]


@pytest.mark.parametrize("text", ["node,time,x\na,3,7\na,0,5\nd,4,1\n", "node,snapshot,x\na,1,7\na,0,5\nd,1,1\n"])
def test_node_features_hold_from_their_time(text):
    graph = bench.load(TABLE, snapshots=2, node_features=write("n.csv", text))
    assert [graph.snapshot(index).node_features[:, 0].tolist() for index in (0, 1)] == [[5, 0, 0], [7, 0, 0, 1]]


def test_each_side_has_features_of_its_own():
    graph = bench.load(write("e.csv", "1,1,0\n"), bipartite=True, node_features={"1": 5, "target:1": 6})
    assert graph.snapshot(0).node_features.tolist() == [[5], [6]]


@pytest.mark.parametrize(
    ("cells", "rule", "expected"),
    [
        ("0 1.0  0", "mark", [0, 1, -1, 0]),
        ("TRUE false NA", "4", [1, 0, -1]),
        ("4 -10 0 1,5", "mark", [0, 1, 0, 0]),
        ("- smurf - land", "mark", [0, 1, 0, 1]),
        ("Normal DDoS unknown", "mark", [0, 1, -1]),
        ("1 2 5", "mark<=2", [1, 1, 0]),
        ("a b c", "mark=b", [0, 1, 0]),
        ("1 2 3", "mark=1 vs 2", [1, 0, -1]),
    ],
)
def test_event_labels(cells, rule, expected):
    graph = bench.load(marked(cells), event_labels=rule)
    assert list(graph.truth.event_labels) == expected
    assert f"{expected.count(1)} to find (mark " in profile(graph)["reading"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1 0 -1", [[1, 0, -1], [0, 0, 1]]),
        ("1 3 5", [[1, 0, 0], [0, 0, 1]]),
        ("ours theirs ours", [[0, 1, 0], [1, 0, 1]]),
        ("x  x", [[1, 0, 1]]),
    ],
)
def test_an_unclear_class_is_asked_about(cells, expected):
    path = marked(cells)
    assert len(offers(path, event_labels="mark")) == len(expected)
    assert [list(graph.truth.event_labels) for graph in graphs(path, event_labels="mark")] == expected


def test_a_label_is_never_a_weight_nor_a_feature_nor_told_by_the_order():
    table = TABLE.assign(rating=[3, -1, 2, -4])
    graph = bench.load(table, event_labels="rating", weighted=True)
    assert (list(graph.events.weight), list(graph.truth.event_labels)) == ([1] * 4, [0, 1, 0, 1])
    other = bench.load(table.assign(rating=[-1, 1, 1, 1]), event_labels="rating", weighted=True)
    assert graph.stream_fingerprint == other.stream_fingerprint
    for options in ({"event_features": "rating"}, {"columns": "source,target,time,weight", "weighted": True}):
        with pytest.raises(bench.BenchError, match="rating holds the event labels"):
            bench.load(table, event_labels="rating", **options)
    repeats = pd.DataFrame({"source": "a", "target": "b", "time": 1, "bad": [1, 0, 1, 0]})
    assert list(bench.load(repeats, event_labels="bad").truth.event_labels) == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"event_features": "sise"}, "Did you mean 'size'"),
        ({"event_features": "9"}, "a number from 1 to 4"),
        ({"event_features": "size"}, "row 3: the feature size 'l0' is not a number"),
        ({"node_features": {"a": "$1.50", "b": "2 kg"}}, "row 1: the feature 0 '.1.50' has a unit"),
        ({"event_labels": "size=77"}, "in one class"),
        ({"event_labels": "time"}, "clearly the time"),
        ({"event_labels": TABLE["time"]}, "names of columns"),
        ({"node_features": {"zed": 1}}, "for no node of the graph"),
        ({"node_features": {"a": [1], "b": [1, 2]}}, "same number of values"),
        ({"node_features": {"a": float("inf")}}, "too large"),
        ({"node_features": pd.DataFrame({"node": ["a", "a"], "x": [1, 2]})}, "row 2: the node 'a' has two"),
    ],
)
def test_bad_features_and_labels_are_named(options, message):
    with pytest.raises(bench.BenchError, match=message):
        bench.load(TABLE.assign(size=["1", "2", "l0", "4"]), **options)


def test_a_jodie_file_brings_its_features_and_labels():
    header = "user_id,item_id,timestamp,state_label,comma_separated_list_of_features\n"
    path = write("e.csv", header + "0,1,0.0,0,-0.5,2,0\n1,2,1.0,1,0.25,0,0\n")
    graph = bench.load(path)
    assert (graph.events.features.tolist(), list(graph.truth.event_labels)) == ([[-0.5, 2], [0.25, 0]], [0, 1])
    bare = bench.load(f"{path}[bipartite=false,event_features=none,event_labels=none]")
    assert (bare.names, bare.events.features.shape, bare.truth.event_labels) == (["0", "1", "2"], (2, 0), None)
    padded = bench.load(write("e.csv", header + "0,1,0.0,0,0.0\n1,2,1.0,0,0.0\n"))
    assert (padded.events.features.shape, padded.truth.event_labels) == ((2, 0), None)


def test_a_dyglib_folder_brings_its_arrays():
    write("toy/ml_toy.csv", ",u,i,ts,label,idx\n0,1,3,5.0,0.0,1\n1,2,3,6.0,1.0,2\n2,1,4,7.0,0.0,3\n")
    write("toy/toy.csv", "the raw file")
    np.save("toy/ml_toy.npy", [[0, 0], [-1, 0], [2, 0], [3, 0]])
    np.save("toy/ml_toy_node.npy", np.arange(5.0)[:, None] * 10)
    for source in ("toy", "toy/ml_toy.csv", shutil.make_archive("toy", "zip", ".", "toy")):
        graph = bench.load(source, snapshots=1)
        assert (graph.events.features.tolist(), list(graph.truth.event_labels)) == ([[-1], [2], [3]], [0, 1, 0])
        assert (graph.names, graph.bipartite) == (["1", "3", "2", "4"], True)
        assert graph.snapshot(0).node_features.tolist() == [[10], [30], [20], [40]]
    np.save("toy/ml_toy_node.npy", np.zeros((5, 172)))
    assert bench.load("toy").node_features.values.size == 0
    np.save("toy/ml_toy.npy", [[0], [1]])
    with pytest.raises(bench.BenchError, match="line 3: the index '2' is not a row of"):
        bench.load("toy")


def test_features_and_labels_in_a_folder_and_in_brackets():
    write("days/1.csv", "u,v,size,bad\na,b,4,0\n")
    write("days/2.csv", "u,v,bad,size\nb,c,1,5\n")
    Path("days/nodes.gz").write_bytes(gzip.compress(b"node,x\nc,8\n"))
    graph = bench.load("days[event_features=size,event_labels=bad>=1,node_features=days/nodes.gz]")
    assert (graph.events.features.tolist(), list(graph.truth.event_labels)) == ([[4], [5]], [0, 1])
    assert graph.snapshot(1).node_features.tolist() == [[0], [0], [8]]


def test_pytorch_geometric():
    geometric = pytest.importorskip("torch_geometric.data")
    from torch import tensor

    stream = geometric.TemporalData(
        src=tensor([0, 1, 0]),
        dst=tensor([2, 2, 3]),
        t=tensor([9, 4, 12]),
        msg=tensor([[1.0], [-2], [3]]),
        y=tensor([0, 1, 0]),
    )
    graph = bench.load(stream)
    assert (events(graph), graph.bipartite) == ([("1", "2", 4), ("0", "2", 9), ("0", "3", 12)], True)
    assert (graph.events.features.tolist(), list(graph.truth.event_labels)) == ([[-2], [1], [3]], [1, 0, 0])

    snapshots = [
        geometric.Data(tensor([[1.0], [2], [3]]), tensor([[0, 1], [1, 0]]), tensor([[5.0], [5]]), tensor([0, 1, 1])),
        geometric.Data(tensor([[1.0], [7], [3]]), tensor([[2], [1]]), tensor([[6.0]]), tensor([0, 0, 1])),
    ]
    graph = bench.load(snapshots)
    assert (events(graph), graph.events.features.tolist()) == ([("0", "1", 0), ("2", "1", 1)], [[5], [6]])
    assert [graph.snapshot(index).node_features[:, 0].tolist() for index in (0, 1)] == [[1, 2], [1, 7, 3]]
    assert [list(graph.labels_at(index)) for index in (0, 1)] == [[0, 1, 1], [0, 0, 1]]
    assert events(bench.load([one.edge_index for one in snapshots])) == events(graph)
