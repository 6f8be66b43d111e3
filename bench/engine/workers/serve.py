"""The main loop of a worker process: take a job, send back each outcome."""

import faulthandler
import os
import sys
from multiprocessing.connection import Connection

from ..jobs import execute


def serve(connection: Connection) -> None:
    faulthandler.enable()
    while True:
        try:
            job, cache = connection.recv()
        except EOFError:
            return
        for message in execute(job, cache):
            connection.send(message)
        connection.send(None)


if __name__ == "__main__":
    os.set_inheritable(int(sys.argv[1]), False)
    serve(Connection(int(sys.argv[1])))
