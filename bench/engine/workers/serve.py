"""The main loop of a worker process: take a job, send back each outcome."""

import faulthandler
import os
import sys
from multiprocessing.connection import Connection

from bench.core.outcomes import Outcome, Status
from bench.discovery.sources import Sources

from ..jobs import Job, execute


def _refusals(job: Job) -> list[tuple[str, Outcome]]:
    """A result is cached under the client's code and versions, so a cluster's worker must have the same."""
    if not job.remote:
        return []
    parcels = [job.method, *(scoring.task for scoring in job.scorings.values())]
    planned = {name: version for parcel in parcels for name, version in parcel.sources.installed.items()}
    here = Sources()
    here.add_modules(planned)
    for name, version in planned.items():
        # A build tag, as in 2.13.0+cpu, is no difference of version.
        if here.installed.get(name, version).split("+")[0] != version.split("+")[0]:
            detail = f"The cluster worker has another version of {name}. Install the same on both sides."
            return [(part, Outcome(Status.FAILED, detail)) for part in job.parts]
    return []


def serve(connection: Connection) -> None:
    faulthandler.enable()
    while True:
        try:
            job, cache = connection.recv()
        except EOFError:
            return
        for message in _refusals(job) or execute(job, cache):
            connection.send(message)
        connection.send(None)


if __name__ == "__main__":
    os.set_inheritable(int(sys.argv[1]), False)
    serve(Connection(int(sys.argv[1])))
