"""Reads data as a user would who is asked a question: by pasting in what the message offers."""

import re
import shlex

import bench

_OFFER = re.compile(r"(?:Add|add|or|with) (--[\w-]+(?: '[^']*'| [^\s(]+)*?) \(")


def keywords(offer):
    found = {}
    for word in shlex.split(offer):
        if word.startswith("--"):
            name = word.removeprefix("--").removeprefix("no-").replace("-", "_")
            found[name] = not word.startswith("--no-")
        else:
            found[name] = word
    return found


def offers(source, **options):
    """The options that the error offers. It must offer some."""
    try:
        bench.load(source, **options)
    except bench.BenchError as error:
        assert _OFFER.search(str(error)), error
        return _OFFER.findall(str(error))
    raise AssertionError("it was read without a question")


def graphs(source, **options):
    """The graph or, in the order of the offers, each graph that they lead to."""
    try:
        yield bench.load(source, **options)
    except bench.BenchError as error:
        for offer in _OFFER.findall(str(error)):
            assert not keywords(offer).items() <= options.items(), error
            yield from graphs(source, **options | keywords(offer))


def events(graph):
    return [(graph.names[u], graph.names[v], t) for u, v, t, _ in zip(*graph.events, strict=True)]


def sizes(graph):
    return [len(graph.edge_keys(index)) for index in range(len(graph))]
