"""Looks for a purged document's words wherever Privity keeps anything."""

from topics.declarations import TOPICS
from topics.reader import read_range

WORD = "qzxvjwkyphonic"


def traces(deployment, blobs):
    """Where the word is still to be found."""

    async def messages(connections):
        return [
            record.value
            for topic in TOPICS
            for partition, end in (await connections.admin.ends(topic)).items()
            for record in read_range(connections.cluster, topic, partition, 0, end)
        ]

    with deployment.elasticsearch() as http:
        indexes = f"/{deployment.settings.namespace}.*"
        http.post(f"{indexes}/_refresh").raise_for_status()
        places = {
            "blobs": b"".join(blobs()),
            "indexes": http.get(f"{indexes}/_search?size=10000").raise_for_status().content,
            "topics": b"".join(filter(None, deployment.operate(messages))),
        }
    return {name for name, content in places.items() if WORD.encode() in content.lower()}
