import os

from google.cloud import bigquery
from google.oauth2.credentials import Credentials


def connect(project):
    return bigquery.Client(
        project=project,
        credentials=Credentials("any-token"),
        client_options={"api_endpoint": os.environ["SLUICE_URL"]},
    )
