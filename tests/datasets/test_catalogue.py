import gzip
import json
import re
import shutil
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

import bench
from bench.core.plugins import Dataset
from bench.datasets.aminer.dumps import coauthorships, papers
from bench.datasets.aminer.venues import conference
from bench.discovery.loading import at_hand
from bench.discovery.registry import registered
from support import write


def counts(graph):
    return graph.notes["nodes"], graph.notes["events"]


def test_the_built_in_datasets():
    college, pubmed, sbm = map(bench.load, ("collegemsg", "pubmed", "sbm"))
    assert (*counts(college), len(college), college.history) == (1899, 59835, 28, 10)
    assert (len(pubmed), pubmed.history, len(pubmed.truth.classes)) == (20, 5, 3)
    assert (len(sbm.names), len(sbm), sbm.history) == (300, 12, 5)
    assert 0 < (sbm.labels_at(0) != sbm.labels_at(11)).mean() < 0.4


@pytest.mark.parametrize(
    ("name", "file", "nodes", "events", "snapshots", "classes"),
    [
        ("radoslaw", "ia-radoslaw-email.edges.gz", 167, 82_927, 39, 0),
        ("radoslaw", "formats/out.radoslaw_email_email.gz", 167, 82_927, 39, 0),
        ("contact", "ia-contact.edges.gz", 274, 28_244, 39, 0),
        ("ubuntu", "sx-askubuntu-a2q.txt.gz", 137_517, 280_102, 79, 0),
        ("st-ov", "sx-mathoverflow-c2a.txt.gz", 13_840, 195_330, 58, 0),
        ("as", None, 3569, 1_167_892, 100, 0),
        ("collegemsg", "CollegeMsg.txt.gz", 1899, 59_835, 28, 0),
        ("collegemsg", "formats/ml_uci.csv.gz", 1899, 59_835, 28, 0),
        ("email-eu", "email-Eu-core-temporal.txt.gz", 986, 332_334, 40, 0),
        ("bitcoin-otc", "soc-sign-bitcoinotc.csv.gz", 5881, 35_592, 32, 0),
        ("enron", "ia-enron-employees.edges.gz", 151, 50_572, 38, 0),
        ("uci", "ml_uci.csv.gz", 1899, 59_835, 60, 0),
        ("dgb-enron", "ml_enron.csv.gz", 184, 125_235, 60, 0),
        ("canparl", "ml_CanParl.csv.gz", 734, 74_478, 14, 0),
        ("wikipedia-bare", "wikipedia-nofeatures.csv.gz", 9227, 157_474, 60, 0),
        ("dblp-htne", "dblp.zip", 25_387, 185_480, 25, 10),
        ("primary-school", "primaryschool.csv.gz", 242, 125_773, 19, 11),
        ("high-school", "HighSchool2013_proximity_net.csv.gz", 327, 188_508, 23, 9),
        ("workplace", "workplace_InVS15_tij.dat.gz", 217, 78_249, 25, 12),
    ],
)
def test_real_data_by_name_and_by_path(mirror, name, file, nodes, events, snapshots, classes):
    graph = bench.load(name)
    assert (*counts(graph), len(graph), len(graph.truth.classes)) == (nodes, events, snapshots, classes)
    assert at_hand(name)
    if name in ("primary-school", "high-school", "workplace"):
        with pytest.raises(bench.BenchError, match="Add --columns time,source,target"):
            bench.load(mirror / file)
        assert counts(bench.load(mirror / file, columns="time,source,target")) == (nodes, events)
    elif file:
        assert counts(bench.load(mirror / file)) == (nodes, events)


@pytest.mark.parametrize(
    ("venue", "expected"),
    [
        ("very large data bases", "VLDB"),
        ("computer vision and pattern recognition", "CVPR"),
        ("international conference on management of data", "SIGMOD"),
        ("SIGMOD Conference", "SIGMOD"),
        ("KDD", "SIGKDD"),
        ("ECCV (3)", "ECCV"),
        ("acm multimedia", "ACM-MM"),
        ("siam international conference on data mining", "SDM"),
        ("ICDM '04 Proceedings of the Fourth IEEE International Conference on Data Mining", "ICDM"),
        ("Proceedings of the 13th annual ACM international conference on Multimedia", "ACM-MM"),
        ("The VLDB Journal", None),
        ("SIGMOD Record", None),
        ("Pattern Recognition", None),
        ("IEEE MultiMedia", None),
        ("Data Mining and Knowledge Discovery", None),
        ("ICDEW '06 Proceedings of the 22nd International Conference on Data Engineering Workshops", None),
        ("Proceedings of the sixth ACM international conference on Web search and data mining", None),
    ],
)
def test_venues(venue, expected):
    assert conference(venue) == expected


def test_real_venue_strings_and_records(mirror):
    names = pd.read_csv(mirror / "formats/aminer-acm-v8-venues.tsv", sep="\t")["name"]
    found = names.map(conference)
    assert found[names.str.contains("Journal|Transactions|Record|Letters|Workshop")].isna().all()
    for acronym in ("CVPR", "ICCV", "ICDM", "ICDE", "CIKM", "EDBT", "VLDB", "ICPR", "ICME", "PAKDD", "DASFAA"):
        main_track = names.str.match(rf"{acronym} ?'\d\d Proc") & ~names.str.contains("Workshop|Industrial")
        assert set(found[main_track]) == {acronym}
    first = next(papers(mirror / "formats/aminer-dblp-v8-sample.txt"))
    assert first == (["Amol Deshpande"], 2004, "SIGMOD Record")
    assert next(papers(mirror / "formats/aminer-acm-v8-sample.txt.gz"))[:2] == (["Susan M. Dray"], 1994)
    assert len(bench.load(f"dblp[source={mirror / 'dblp-7-venues.jsonl.gz'}]")) == 8


def test_an_authors_class_is_the_area_of_most_papers_and_a_tie_has_none():
    records = [
        ("a, b, c", 2001, "KDD"),
        ("a, b", 2002, "CVPR"),
        ("a", 2003, "CVPR"),
        ("c, d", 1999, "KDD"),
        ("c, d", 2001, "Nature"),
    ]
    dump = write("acm.txt", "".join(f"#*title\n#@{names}\n#t{year}\n#c{venue}\n\n" for names, year, venue in records))
    events, labels = coauthorships(dump, range(2000, 2016))
    assert events.to_numpy().tolist() == [["a", "b", 2001], ["a", "c", 2001], ["b", "c", 2001], ["a", "b", 2002]]
    assert labels == {"a": "computer vision", "c": "databases and data mining"}


def test_a_dump_is_read_as_a_stream():
    other = json.dumps({"authors": ["x", "y"], "year": 2005, "venue": "elsewhere", "abstract": "word " * 400})
    with zipfile.ZipFile("dump.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dblp-ref/dblp-ref-0.json", f"{other}\n" * 20_000)
        archive.writestr("dblp-ref/dblp-ref-1.json", json.dumps({"authors": ["a", "b"], "year": 2005, "venue": "KDD"}))
    tracemalloc.start()
    events, _ = coauthorships(write("x", "").with_name("dump.zip"), range(2000, 2018))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(events) == 1
    assert peak < 2**22  # of 40 MB


def test_real_labels_and_features(mirror):
    bitcoin, wikipedia, canparl, enron = map(bench.load, ("bitcoin-otc", "wikipedia-bare", "canparl", "dgb-enron"))
    ratings = pd.read_csv(mirror / "soc-sign-bitcoinotc.csv.gz", header=None)[2]
    assert bitcoin.truth.event_labels.sum() == (ratings < 0).sum() == 3563
    assert (wikipedia.truth.event_labels.sum(), wikipedia.target_side.sum()) == (217, 1000)
    with gzip.open(mirror / "ml_CanParl.npy.gz") as file:
        assert (canparl.recorded.events.features == np.load(file)[1:].astype(np.float32)).all()
    assert (len(enron.events), len(enron.recorded.events), enron.truth.event_labels) == (108_825, 125_235, None)
    messages = bench.load(mirror / "OCnodeslinks_chars.txt.gz", event_features="4")
    assert (*counts(messages), messages.events.features.shape) == (1899, 61_734, (59_835, 1))


@pytest.mark.parametrize("count", [60_396, 60_000])
def test_an_archive_with_no_hash_must_have_its_published_counts(monkeypatch, count):
    rows = np.arange(count)
    table = pd.DataFrame({"u": rows % 225 + 1, "i": (rows + 1) % 225 + 1, "ts": rows * 12 // count})
    write("mirror/USLegis/USLegis.csv", "the raw file")
    table.assign(label=0.0, idx=rows + 1).to_csv("mirror/USLegis/ml_USLegis.csv")
    np.save("mirror/USLegis/ml_USLegis.npy", np.ones((count + 1, 1)))
    shutil.make_archive("mirror/USLegis", "zip", "mirror", "USLegis")
    monkeypatch.setenv("BENCH_MIRROR", "mirror")
    if count == 60_396:
        assert (len(graph := bench.load("uslegis")), graph.events.features.shape) == (12, (count, 1))
    else:
        with pytest.raises(bench.BenchError, match="60,000 events, not the published 225 and 60,396"):
            bench.load("uslegis")


@pytest.mark.parametrize(
    ("name", "keys"),
    [("radoslaw", "michalski rossi"), ("contact", "chaintreau rossi"), ("primary-school", "gemmetto stehle")],
)
def test_the_credit_that_owners_ask_for(name, keys):
    entries = registered(Dataset)[name].plugin.citation.split("\n\n")
    assert [re.match(r"@\w+\{([a-z]+)", entry)[1] for entry in entries] == keys.split()
