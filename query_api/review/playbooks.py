"""Keeps a user's playbooks, which are named lists of a review's questions."""

from query_api.errors import NotFoundError, RefusalError
from query_api.permitted_index import IndexGate
from query_api.review.models import Playbook
from schemas.model.access import Asker
from schemas.names import digest, loose_spelling

MOST_PLAYBOOKS = 1000
_PLAYBOOKS = "playbooks"


async def playbooks_of(gate: IndexGate, asker: Asker) -> list[Playbook]:
    folder = await gate.saved(asker, _PLAYBOOKS)
    found = [await folder.get(each, Playbook) for each in await folder.names()]
    return sorted(filter(None, found), key=lambda each: each.name.casefold())


async def playbook_named(gate: IndexGate, asker: Asker, name: str) -> Playbook:
    if (found := await (await gate.saved(asker, _PLAYBOOKS)).get(_blob(name), Playbook)) is None:
        raise NotFoundError(f"You have no playbook called “{name}”. `privity playbooks list` gives yours.")
    return found


async def save_playbook(gate: IndexGate, asker: Asker, playbook: Playbook) -> None:
    """It replaces one of the same name."""
    folder = await gate.saved(asker, _PLAYBOOKS)
    if len({*await folder.names(), _blob(playbook.name)}) > MOST_PLAYBOOKS:
        raise RefusalError(f"You have {MOST_PLAYBOOKS:,} playbooks, which is the most. Delete some first.")
    await folder.put(_blob(playbook.name), playbook)


async def delete_playbook(gate: IndexGate, asker: Asker, name: str) -> None:
    await playbook_named(gate, asker, name)
    await (await gate.saved(asker, _PLAYBOOKS)).remove(_blob(name))


def _blob(name: str) -> str:
    return digest(loose_spelling(name)).hex()
