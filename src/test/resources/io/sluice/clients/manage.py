"""Goes through the calls that manage jobs, in a project whose one place is taken by a lease."""

import io

from connect import connect
from google.api_core.exceptions import GoogleAPICallError
from google.cloud.bigquery import QueryJobConfig


def refusal(call):
    try:
        call()
    except GoogleAPICallError as thrown:
        return type(thrown).__name__


client = connect("managed")

dry = client.query("SELECT 1 AS n", job_config=QueryJobConfig(dry_run=True))
print("dry run:", dry.statement_type, [(field.name, field.field_type) for field in dry.schema])

batch = QueryJobConfig(priority="BATCH", labels={"team": "a"})
client.query("SELECT 1", job_id="mine", job_config=batch, job_retry=None)
pending = client.list_jobs(state_filter="pending", all_users=True)
print("pending:", [(job.job_id, job.priority, job.labels, job.started) for job in pending])
print("all:", [job.query for job in client.list_jobs(page_size=1)])
print("again:", refusal(lambda: client.query("SELECT 2", job_id="mine", job_retry=None)))

cancelled = client.cancel_job("mine")
print("cancelled:", cancelled.state, cancelled.error_result["reason"])
print("load:", refusal(lambda: client.load_table_from_file(io.BytesIO(b"1"), "d.t")))
