"""Clips for the library's tests, and a way to look into a database behind the library's back."""

import numpy as np
import pytest
from sqlalchemy import URL, NullPool, create_engine, inspect, text

import ahmss
from ahmss.paths import stock_body
from ahmss_core.body.motion import Motion
from ahmss_core.skeleton import ANGLES, HEADING, POSTURE_SIZE


def motion(frames=41, *, rate=10.0, stature=1.72, seed=0):
    """Random postures that keep turning. The pelvis's x is the time, so a cut shows where it was made."""
    postures = np.random.default_rng(seed).uniform(-1.5, 1.5, (frames, POSTURE_SIZE))
    postures[:, 0] = np.arange(frames) / rate
    postures[:, HEADING] = 0.1 * np.arange(frames)
    postures[:, ANGLES.stop :] %= 1.0
    return Motion(rate, postures, stature, stock_body(stature).offsets)


def stock(library, **clips):
    for name, terms in clips.items():
        library.add(name, motion(), terms)


def names(found):
    return [each.name for each in found]


def written(library, name):
    return [str(each) for each in library.annotations(name)]


def refused(call, *arguments, **options):
    with pytest.raises(ahmss.InputError) as raised:
        call(*arguments, **options)
    return str(raised.value)


def _engine(location):
    if "://" not in location:
        return create_engine(URL.create("sqlite", database=location), poolclass=NullPool)
    password = location.split(":")[2].partition("@")[0].encode()
    url = location.replace("mysql:", "mysql+pymysql:")
    return create_engine(url, poolclass=NullPool, connect_args={"password": password})


def sql(location, statement):
    with _engine(location).begin() as connection:
        result = connection.execute(text(statement))
        return [tuple(row) for row in result] if result.returns_rows else None


def contents(location):
    """Every row of every table."""
    return {t: sql(location, f"SELECT * FROM {t}") for t in inspect(_engine(location)).get_table_names()}
