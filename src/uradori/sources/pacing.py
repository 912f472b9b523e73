"""Each host's rate limit, kept across the threads of one process."""

import datetime
import threading
import time
from email.utils import parsedate_to_datetime

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError

LONGEST_WAIT = 30  # seconds; a spent daily budget asks for hours

_lock = threading.Lock()
_turns: dict[str, float] = {}
_holds: dict[str, float] = {}


def pause(seconds: float) -> None:
    time.sleep(seconds)


def wait_for_turn(host: str, title: str, interval: float, patience: float) -> None:
    """Raises, without asking, if the host wants to be left alone for longer than `patience`."""
    with _lock:
        now = time.monotonic()
        held = _holds.get(host, now) - now
        if held > 0 and held > min(patience, LONGEST_WAIT):
            message = f"{title} asks for no requests in the next {held:,.0f} seconds. Try again then."
            raise UnreachedError(message, Obstacle.RATE_LIMITED)
        turn = max(now, now + held, _turns.get(host, now - interval) + interval)
        _turns[host] = turn
    if turn > now:
        pause(turn - now)


def hold(host: str, seconds: float, page: str = "") -> None:
    """A limit may be one page's. A long wait holds a whole site only once a second page has asked for one."""
    with _lock:
        now = time.monotonic()
        is_second = any(held.startswith(f"{host}/") and until > now + LONGEST_WAIT for held, until in _holds.items())
        _holds[page if page and seconds > LONGEST_WAIT and not is_second else host] = now + seconds


def forget() -> None:
    _turns.clear()
    _holds.clear()


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if header.strip().isdecimal():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except ValueError:
        return None
    return max(0.0, moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp() - time.time())
