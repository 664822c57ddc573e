import time

import numpy as np

from skt_desktop.gui import player
from skt_desktop.reporting.exploring.plane import Frame


def test_frames_come_less_often_where_they_are_slow_to_draw(qtbot, monkeypatch):
    clock, seconds_to_draw = [0.0], [0.002]
    monkeypatch.setattr(time, "thread_time", lambda: clock[0])
    moving = player.Player(None)
    moving.moved.connect(lambda: clock.__setitem__(0, clock[0] + seconds_to_draw[0]))

    def interval_ms():
        for _ in range(20):
            moving.follow(Frame(None, np.zeros((2, 2)), None, ""))
            moving._tick()
        return moving._timer.interval()

    assert interval_ms() == player.TICK_MS
    seconds_to_draw[0] = 0.06
    assert interval_ms() == 60 / player.MOST_DRAWING
    moving.stop()
