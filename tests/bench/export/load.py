"""Salesforce to PostgreSQL as a careful engineer would script it: Bulk API 2.0, COPY, and one merge.

Arguments: the org's URL, the database's URL, the table, and the fields as Name:type pairs.
Prints its seconds, which leave out the imports, and its peak memory in MiB.
"""

import resource
import sys
import time

import psycopg
import requests
from simple_salesforce import Salesforce


def sign_in(org: str) -> Salesforce:
    form = {"grant_type": "client_credentials", "client_id": "practice", "client_secret": "practice"}
    token = requests.post(f"{org}/services/oauth2/token", data=form, timeout=10).json()["access_token"]
    salesforce = Salesforce(instance_url=org, session_id=token, version="66.0")
    # The library assumes https.
    salesforce.bulk2_url = salesforce.bulk2_url.replace("https://", "http://")
    return salesforce


def load(org: str, database: str, table: str, fields: dict[str, str]) -> None:
    columns = ", ".join(fields)
    definitions = ", ".join(f"{name} {kind}" for name, kind in fields.items())
    stored, incoming = (", ".join(f"{side}.{name}" for name in fields) for side in (table, "excluded"))
    # By default it sleeps 5 s before it first asks for the job's state.
    pages = sign_in(org).bulk2.Opportunity.query(f"SELECT {columns} FROM Opportunity", wait=0)
    with psycopg.connect(database) as connection, connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE IF NOT EXISTS {table} ({definitions}, PRIMARY KEY (Id))")
        cursor.execute(f"CREATE TEMP TABLE staged (LIKE {table}) ON COMMIT DROP")
        for page in pages:
            with cursor.copy(f"COPY staged FROM STDIN (FORMAT csv, HEADER, FORCE_NULL ({columns}))") as copy:
                copy.write(page)
        cursor.execute(
            f"INSERT INTO {table} SELECT * FROM staged ON CONFLICT (Id) DO UPDATE SET ({columns}) = ({incoming}) "
            f"WHERE excluded.SystemModstamp >= {table}.SystemModstamp AND ({stored}) IS DISTINCT FROM ({incoming})"
        )


if __name__ == "__main__":
    started = time.monotonic()
    load(sys.argv[1], sys.argv[2], sys.argv[3], dict(pair.split(":") for pair in sys.argv[4:]))
    print(time.monotonic() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
