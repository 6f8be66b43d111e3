"""Downstream scores of our skip-gram trainer and of gensim's, on the same pairs and splits."""

import tempfile

import bench


def main():
    methods = [f"{name}[trainer={trainer}]" for name in ("node2vec", "node2vec-warm") for trainer in ("fast", "gensim")]
    with tempfile.TemporaryDirectory() as out:
        tasks = ["link-prediction", "node-classification"]
        rows = bench.run(methods, ["sbm", "collegemsg", "radoslaw"], tasks, out, seeds=3, baselines=False, quiet=True)
    rows = rows[rows["metric"].isin(["auc", "macro_f1"]) & (rows["status"] == "ok")]
    print("\nMean of 3 seeds\n", rows.pivot_table("value", "method", ["metric", "dataset"]).round(3).to_string())


if __name__ == "__main__":
    main()
