"""Medplum's FHIR router, run on loopback by `medplum/server.js`."""

import json
import ssl
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx
import jsonschema

FOLDER = Path(__file__).parent / "medplum"
DEFINITIONS = FOLDER / "node_modules/@medplum/definitions/dist/fhir/r4"
INSTALL = "npm ci --prefix scripts/simulated/medplum"
CLIENT = ("coach 7:a", "s3cret+&:%/é")


class FhirServer:
    def __init__(self, process, scheme):
        self.process = process
        self.origin = f"{scheme}://127.0.0.1:{int(process.stdout.readline())}"
        self.url = f"{self.origin}/fhir"

    def call(self, path, **body):
        with httpx.Client(
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), trust_env=False, timeout=600
        ) as client:
            return client.post(f"{self.origin}/{path}", json=body).json()

    def set(self, **state):
        self.call("set", **state)

    def demand_oauth(self):
        """Makes the server require OAuth, and gives the settings that satisfy it."""
        self.set(client=CLIENT)
        return {"token_url": f"{self.origin}/token", "client_id": CLIENT[0], "client_secret": CLIENT[1]}

    def demand_key(self, public_key_set):
        """Makes the server require SMART Backend Services, and gives the client's id."""
        self.set(client=CLIENT, keys=json.loads(public_key_set))
        return CLIENT[0]

    def stored(self, resource_type="Observation"):
        return [each for each in self.call("stored") if each["resourceType"] == resource_type]

    def observation(self, row):
        (found,) = (each for each in self.stored() if each["identifier"][0]["value"] == row.id)
        return found

    def requests(self, path=None):
        return [each for each in self.call("requests") if path in (None, each["path"])]

    def bundles(self):
        return [json.loads(request["body"]) for request in self.requests("/fhir")]


@contextmanager
def running_server(*pem):
    command = ["node", FOLDER / "server.js", *pem]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield FhirServer(process, "https" if pem else "http")


def check_against_schema(resource):
    """Validates a resource, and inner ones by their own type: trying all 146 types takes minutes."""
    _validator(resource["resourceType"]).validate(resource)
    for inner in [*resource.get("contained", []), *(each["resource"] for each in resource.get("entry", []))]:
        check_against_schema(inner)


@cache
def _validator(resource_type):
    definitions = json.loads((DEFINITIONS / "fhir.schema.json").read_bytes())["definitions"]
    definitions["ResourceList"] = {"type": "object"}
    return jsonschema.Draft6Validator({"$ref": f"#/definitions/{resource_type}", "definitions": definitions})
