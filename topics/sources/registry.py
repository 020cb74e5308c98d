"""Asks a schema registry what an id means."""

import ssl
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from schemas.errors import PrivityError, UnavailableError
from schemas.events.writer_schemas import WriterSchema

_SECONDS = 5
# One node of a registry may not have heard yet what another has just registered.
_SECOND_LOOK_SECONDS = 1
# The registry's own codes for a missing subject, version and schema. A proxy's 404, or a wrong path's, says nothing.
_LACKING = (40401, 40402, 40403)


class _LackingError(Exception):
    """Means that the registry itself says that it has no such schema."""


class Registry:
    def __init__(self, url: str, login: tuple[str, str] | None = None, ca_file: Path | None = None) -> None:
        try:
            trust = ssl.create_default_context(cafile=ca_file)
        except OSError as error:
            raise PrivityError(
                f"The schema registry's certificates in {ca_file} cannot be read: {error}."
            ) from None
        self._http = httpx.Client(base_url=url, auth=login, verify=trust, timeout=_SECONDS)

    def schema(self, schema_id: str) -> WriterSchema | None:
        """Returns None only if the registry says that it lacks the id. Any other failure is an outage."""
        path = f"schemas/{'ids' if schema_id.isdigit() else 'guids'}/{schema_id}"
        for pause in (0, _SECOND_LOOK_SECONDS):
            time.sleep(pause)
            try:
                found = self._get(path)
                texts = tuple(dict.fromkeys(self._with_references(found, set())))
                return WriterSchema(id=schema_id, format=found.get("schemaType") or "AVRO", texts=texts)
            except _LackingError:
                continue
            except httpx.HTTPStatusError as error:
                problem = f"it answered {error.response.status_code}"
            except httpx.HTTPError as error:
                problem = f"{type(error).__name__}: {error}"
            except (ValueError, KeyError, TypeError, AttributeError):
                problem = "its reply is not a registry's"
            raise UnavailableError(f"The schema registry did not give the schema {schema_id} ({problem}).")
        return None

    def _with_references(self, found: Any, seen: set[str]) -> list[str]:
        texts = []
        for each in found.get("references") or ():
            path = f"subjects/{quote(each['subject'], safe='')}/versions/{int(each['version'])}?deleted=true"
            if path not in seen:
                seen.add(path)
                texts += self._with_references(self._get(path), seen)
        return [*texts, found["schema"]]

    def _get(self, path: str) -> Any:
        reply = self._http.get(path)
        if reply.status_code == 404 and "json" in reply.headers.get("content-type", ""):
            code = reply.json().get("error_code")
            # A registry from before GUIDs has no such path, and so no such schema.
            if code in _LACKING or (code == 404 and path.startswith("schemas/guids/")):
                raise _LackingError
        return reply.raise_for_status().json()
