"""Sends a device's log of edits to the server."""

import time

BATCH = 100


def backoff(attempt):
    return 2**attempt


def pending(log):
    """The edits that the server has not confirmed, oldest first."""
    return [edit for edit in log if not edit.confirmed]


def sync(log, server):
    attempt = 0
    while edits := pending(log)[:BATCH]:
        if not server.is_signed_in():
            raise PermissionError("sign in to sync")
        try:
            server.send(edits)
        except ConnectionError:
            time.sleep(backoff(attempt))
            attempt += 1
