"""Sends a device's log of edits to the server."""

import time

BATCH = 100
LONGEST_WAIT = 60  # seconds


def backoff(attempt):
    return min(2**attempt, LONGEST_WAIT)


def pending(log):
    """The edits that the server has not confirmed, oldest first."""
    return [edit for edit in log if not edit.confirmed]


def sync(log, server):
    attempt = 0
    while edits := pending(log)[:BATCH]:
        try:
            server.send(edits)
            attempt = 0
        except ConnectionError:
            time.sleep(backoff(attempt))
            attempt += 1
