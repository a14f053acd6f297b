"""Results as FHIR R4 resources, whose identifiers let them be sent any number of times."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urlencode
from uuid import NAMESPACE_URL, uuid5

from edge_coach.clinic.sync.context import Context
from edge_coach.clinic.sync.reading import Json, Reading, concept
from edge_coach.records.dates import DateStatus
from edge_coach.records.rows import Row

RESULT_IDS = "urn:edge-coach:result"
DEVICE_IDS = "urn:edge-coach:device"
CATEGORIES = "http://terminology.hl7.org/CodeSystem/observation-category"
TAGS = "urn:edge-coach:tag"


@dataclass(frozen=True)
class ResultResources:
    """One result's Observation, with what it refers to."""

    patient: Json
    device: Json
    unlinked: Json  # the Observation, without its references

    def linked(self, patient_reference: str, device_reference: str) -> Json:
        """The Observation, with its references."""
        about = {"subject": {"reference": patient_reference}}
        members = [member | about for member in self.unlinked.get("contained", ())]
        links = {"device": {"reference": device_reference}, "contained": members}
        return self.unlinked | about | _given(links)


def patient(system: str, code: str) -> Json:
    return {"resourceType": "Patient", "identifier": [{"system": system, "value": code}]}


def device(device_id: str) -> Json:
    return {
        "resourceType": "Device",
        "identifier": [{"system": DEVICE_IDS, "value": device_id}],
        "deviceName": [{"name": "Edge Coach", "type": "model-name"}],
    }


def result_resources(
    row: Row, reading: Reading, context: Context, subject: Json, sender: Json
) -> ResultResources:
    members = [_observation(each) | {"id": f"m{n}"} for n, each in enumerate(reading.members, 1)]
    links = {
        "identifier": [{"system": RESULT_IDS, "value": row.id}],
        "contained": members,
        "hasMember": [{"reference": f"#{member['id']}"} for member in members],
    }
    return ResultResources(subject, sender, _observation(reading) | _given(links) | _timing(row, context))


def transaction(results: Iterable[ResultResources]) -> Json:
    resources = (
        each
        for one in results
        for each in (one.patient, one.device, one.linked(_placeholder(one.patient), _placeholder(one.device)))
    )
    entries = {_placeholder(resource): _conditional_create(resource) for resource in resources}
    return {"resourceType": "Bundle", "type": "transaction", "entry": list(entries.values())}


def _observation(reading: Reading) -> Json:
    details = {
        "category": [concept(reading.category, CATEGORIES)],
        "bodySite": reading.side and concept(f"{reading.side}_arm"),
        "component": list(reading.components),
    }
    return {"resourceType": "Observation", "status": "final", **reading.value, **_given(details)}


def _timing(row: Row, context: Context) -> Json:
    """Its time, left out if unknown: a date that is wrong by years must not land on a clinic's timeline."""
    date = context.dates.of(row)
    effective = _given({"effectiveDateTime": date.document()["time"]})
    if date.status is DateStatus.EXACT:
        return effective
    tag = "time_corrected" if date.status is DateStatus.REPAIRED else "time_unknown"
    note = f"The device's clock was not set, and read {row.time:%Y-%m-%d %H:%M}. Its record {row.sequence}."
    return effective | {"meta": {"tag": concept(tag, TAGS)["coding"]}, "note": [{"text": note}]}


def _given(elements: Json) -> Json:
    """The elements that have a value: FHIR allows neither null nor an empty list."""
    return {name: value for name, value in elements.items() if value}


def _conditional_create(resource: Json) -> Json:
    request = {"method": "POST", "url": resource["resourceType"], "ifNoneExist": search_for(resource)}
    return {"fullUrl": _placeholder(resource), "resource": resource, "request": request}


def search_for(resource: Json) -> str:
    """The search for a resource's identifier, escaped from FHIR's separators and then from the URL's."""
    identifier = resource["identifier"][0]
    token = "|".join(re.sub(r"[\\|,$]", r"\\\g<0>", identifier[part]) for part in ("system", "value"))
    return urlencode({"identifier": token}, quote_via=quote)


def query_for(resource: Json) -> str:
    return f"{resource['resourceType']}?{search_for(resource)}"


def _placeholder(resource: Json) -> str:
    """A resource's address within a transaction. The server replaces it with the real one."""
    return uuid5(NAMESPACE_URL, query_for(resource)).urn
