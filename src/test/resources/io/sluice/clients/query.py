"""Runs one query with the library's default retries, and prints its pages or its error."""

import json
import sys

from connect import connect
from google.api_core.exceptions import GoogleAPICallError

call, project, sql = sys.argv[1:]
client = connect(project)
pages, error = [], ""
try:
    if call == "insert":
        rows = client.query(sql).result(page_size=1000)
    else:
        rows = client.query_and_wait(sql, page_size=1000)
    pages = [[row[0] for row in page] for page in rows.pages]
except GoogleAPICallError as thrown:
    error = f"{thrown.code} {thrown.errors[0]['reason']} {thrown.message}"
print(json.dumps({"pages": pages, "error": error}))
