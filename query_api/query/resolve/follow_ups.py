"""Adds to a question what the conversation's last turn implies."""

from dataclasses import replace

from query_api.permitted_index import PermittedIndex
from query_api.query.parse.tasks import (
    is_only_a_subject,
    leans_on_the_last,
    points_back,
    says_this_contract,
    substance,
    task_of,
)
from query_api.query.resolve.documents import EARLIER, ResolvedDocuments, ResolvedName
from schemas.model.conversations import Turn

_CLEARLY_ITS_OWN = 0.7


async def as_follow_up(
    alone: ResolvedDocuments, topic: str, last: Turn, index: PermittedIndex
) -> ResolvedDocuments:
    """Takes as `topic` what is left of the question without its names, however little.

    The last turn's documents only gain weight, so that the subject can change. Their look-alikes are left out.
    """
    is_readable = index.may_read(last.sources)
    # In "does this contract grant a licence?", the second noun names nothing.
    stays = (
        bool(last.named or last.cited)
        and points_back(topic)
        and not (alone.across or any(map(_is_another, alone.names)))
    )
    alone = replace(alone, names=[], describes_a_contract=False) if stays else _narrowed(alone, last)
    leans, moves_on = leans_on_the_last(topic), bool(alone.names) or alone.across
    if not is_readable or (last.named and not any(last.named)):
        if not moves_on:
            return replace(alone, names=[ResolvedName(EARLIER)] * (leans or stays), look_alikes=last.kinds)
        if not is_readable:
            return alone if substance(topic) else replace(alone, names=[ResolvedName(EARLIER)])
    alone = replace(alone, follows=last.topic, inherited=last.sources)
    if leans and not substance(topic) and alone.task == "fact":
        task, subject = task_of(last.topic)
        alone = replace(alone, topic=last.topic, wording=last.topic, task="fact" if subject else task)
    elif leans and alone.task == "fact" and not (moves_on and substance(topic) > 1):
        alone = replace(alone, earlier=last.topic)
    if moves_on:
        # "Is this agreement longer than the Zix one?" is about both.
        others = [each for each in last.named if each and not {*each} & {*alone.named}]
        both = others if alone.found and says_this_contract(topic) else ()
        return replace(
            alone, names=[*(ResolvedName(EARLIER, each, certain=False) for each in both), *alone.names]
        )
    discussed = await index.documents(
        [*last.cited[:1], *(address for each in last.named for address in each)]
    )
    of_a_contract = any(each.is_contract for each in discussed.values())
    if of_a_contract and is_only_a_subject(topic) and (other := await _another_contract(alone, last, index)):
        return replace(alone, topic=last.topic, wording=last.topic, earlier="", names=[other])
    takes_the_cited = alone.task != "fact" or (stays and of_a_contract)
    kept = (last.named or (last.cited[:1],) * takes_the_cited) if leans or stays else ()
    # Never certain, since a policy answers "can I email this contract to myself?".
    earlier = ResolvedName(EARLIER, certain=False, of_a_contract=stays and of_a_contract)
    return replace(
        alone,
        names=[replace(earlier, addresses=each) for each in kept if each],
        excluded=last.excluded if leans else (),
        discussed=tuple(discussed),
        look_alikes=last.kinds,
    )


def _is_another(name: ResolvedName) -> bool:
    """Returns whether it has a party's name or an article, and is more than a word such as "licence"."""
    return name.certain or any(word.key in ("the", "our") for word in name.words) or not name.singular


def _narrowed(alone: ResolvedDocuments, last: Turn) -> ResolvedDocuments:
    """Takes "the lease" for the one that the conversation is on, if that is a lease."""
    discussed = {address for each in last.named for address in each}
    names = [
        each.among(discussed)
        if each.singular and not each.certain and discussed & {*each.addresses}
        else each
        for each in alone.names
    ]
    return replace(alone, names=names)


async def _another_contract(
    alone: ResolvedDocuments, last: Turn, index: PermittedIndex
) -> ResolvedName | None:
    """Returns the contract that "and the bank facility?" turns to, if those words are much its own."""
    claims = {
        address: max(each.title, each.parties, each.proper_names) for address, each in alone.weights.items()
    }
    least = max((claims.get(address, 0) for address in last.sources), default=0)
    best = [
        address
        for address, claim in claims.items()
        if claim == max(claims.values()) >= least + _CLEARLY_ITS_OWN
    ]
    contracts = [address for address, each in (await index.documents(best)).items() if each.is_contract]
    return ResolvedName(alone.topic, tuple(contracts), certain=False) if contracts else None
