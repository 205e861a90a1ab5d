"""Selects a parameter of each type that the backend has and compares the result with what was sent."""

from datetime import date, datetime, time, timezone
from decimal import Decimal

from connect import connect
from google.cloud.bigquery import (
    ArrayQueryParameter,
    QueryJobConfig,
    ScalarQueryParameter,
    StructQueryParameter,
)

MOMENT = datetime(2023, 11, 14, 22, 13, 20, 123456, timezone.utc)
SCALARS = [
    ("BOOL", True),
    ("INT64", -(2**63)),
    ("FLOAT64", 0.1),
    ("FLOAT64", 1e300),
    ("FLOAT64", float("-inf")),
    ("NUMERIC", Decimal("12345678901234567890.123456789")),
    ("STRING", "it's \"é😀\"\n"),
    ("STRING", ""),
    ("BYTES", b"\x00\xff"),
    ("DATE", date(2024, 2, 29)),
    ("TIME", time(23, 59, 59, 1)),
    ("DATETIME", datetime(2024, 2, 29, 1, 2, 3, 4)),
    ("TIMESTAMP", MOMENT),
    ("TIMESTAMP", datetime(1, 1, 1, tzinfo=timezone.utc)),
    ("INT64", None),
]


def point(name, x):
    return StructQueryParameter(
        name, ScalarQueryParameter("x", "INT64", x), ScalarQueryParameter("seen", "TIMESTAMP", MOMENT)
    )


def cases(name):
    for kind, value in SCALARS:
        yield ScalarQueryParameter(name, kind, value), value
    yield ArrayQueryParameter(name, "STRING", ["a", "b"]), ["a", "b"]
    yield ArrayQueryParameter(name, "INT64", []), []
    yield point(name, 1), {"x": 1, "seen": MOMENT}
    yield ArrayQueryParameter(name, "STRUCT", [point(None, 2)]), [{"x": 2, "seen": MOMENT}]


client = connect("types")
wrong = []
for name, sql in [("p", "SELECT @p"), (None, "SELECT ?")]:
    for parameter, expected in cases(name):
        config = QueryJobConfig(query_parameters=[parameter])
        job = client.query(sql, job_config=config)
        for rows in job.result(), client.query_and_wait(sql, job_config=config):
            found = next(iter(rows))[0]
            if found != expected:
                wrong.append(f"{parameter} came back as {found!r}")
        if len(client.get_job(job.job_id).query_parameters) != 1:
            wrong.append(f"{parameter} is not in its job")
print("\n".join(wrong) or "All came back.")
