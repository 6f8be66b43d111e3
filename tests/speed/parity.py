"""Downstream scores of our methods and of their plain formulations, on the same pairs, stars and splits."""

import tempfile
from pathlib import Path

import bench

LINKS, STARS, CLASSES = "link-prediction", "anomaly", "node-classification"
HERE = Path(__file__).parent


def trainers(graph):
    return [f"{name}[trainer={trainer}]" for name in ("node2vec", "node2vec-warm") for trainer in ("fast", "gensim")]


def lstms(graph):
    softmaxes = (True, False) if len(graph.names) < 2000 else (True,)
    sizes = f"nodes={len(graph.names)},history={graph.history}"
    return ["lstm-node2vec", *(f"{HERE}/plain_lstm.py[{sizes},sampled={sampled}]" for sampled in softmaxes)]


def autoencoders(graph):
    plain = [f"{HERE}/plain_dyngraph2vec.py[nodes={len(graph.names)},recurrent={kind}]" for kind in (False, True)]
    return ["dyngraph2vec-ae", "dyngraph2vec-aernn", *plain]


# The contenders, a dataset, its snapshots to use, tasks and seeds. The plain versions are too slow for more.
CASES = [
    (trainers, "sbm", None, [LINKS, CLASSES], 3),
    (trainers, "collegemsg", None, [LINKS], 3),
    (trainers, "radoslaw", None, [LINKS, STARS], 3),
    (lstms, "sbm", None, [LINKS, CLASSES], 3),
    (lstms, "radoslaw", None, [LINKS, STARS], 3),
    (lstms, "st-ov", None, [LINKS], 2),
    (lstms, "as", 24, [LINKS], 2),
    (autoencoders, "collegemsg", None, [LINKS], 3),
    (autoencoders, "radoslaw", None, [LINKS, STARS], 3),
    (autoencoders, "st-ov", None, [LINKS], 1),
]


def main():
    for contenders, name, snapshots, tasks, seeds in CASES:
        graph = bench.load(name)
        graph = graph.head(snapshots or len(graph))
        with tempfile.TemporaryDirectory() as out:
            rows = bench.run(contenders(graph), {name: graph}, tasks, out, seeds=seeds, baselines=False, quiet=True)
        assert (rows["status"] == "ok").all(), rows["detail"].unique()
        rows = rows[rows["metric"].isin(["auc", "macro_f1"])]
        scores = rows.pivot_table("value", "method", "task", ["mean", "std"])
        print(f"\n{name}, {len(graph)} snapshots, over {seeds} seeds\n{scores.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
