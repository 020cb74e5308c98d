"""Plays the demo: an employee gets a cited answer, a wall goes up, and the same question at once finds nothing."""

import itertools
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from infra.settings import Settings
from privity.client import Json, connect
from privity.client.types import AskReply, PermissionSubmission
from privity.publishing.publication import PublishOptions
from privity.publishing.report import Report
from privity.terminal.output import table
from privity.terminal.publishing import publish_paths, report_problems, summary
from privity.terminal.replies import answer_lines
from processors.audit.findings import Disclosures, Finding, Who, Why
from schemas.errors import PrivityError

_OURS = Path(__file__).with_name("documents")
_OUR_QUESTION = "How much is the break fee that Marchbank must pay?"
_QUESTIONS_TRIED = 12


class DemoStory:
    def __init__(self, settings: Settings, tenant: str | None, narrate: Callable[[str], None]) -> None:
        self._narrate, self._steps = narrate, itertools.count(1)
        self._compliance = connect(settings, tenant, ("publisher", "access-admin", "auditor"), "compliance")
        self._ana, self._ben = connect(settings, tenant, user="ana"), connect(settings, tenant, user="ben")

    def tell(self, folder: Path | None, question: str | None) -> Json:
        matter = "your-files" if folder else "project-heron"
        self._step(
            f"Compliance opens the matter {matter} to Ana and Ben's team, and publishes the documents."
        )
        self._change("add_member", "group:corporate", ["user:ana", "user:ben"], "Staffing")
        self._change("grant", f"matter:{matter}", ["group:corporate"], "New instruction")
        report = self._publish([folder or _OURS / matter], PublishOptions(matter=matter))
        if folder is None:
            self._publish([_OURS / "commercial", _OURS / "policies"], PublishOptions(allow=["everyone"]))
        question = question or (self._answerable(report) if folder else _OUR_QUESTION)

        self._step(f"Ana asks: {question}")
        before = self._shown(self._ana.ask(question))
        if not before["citations"]:
            raise PrivityError("The documents do not answer that question. Ask another with --question.")

        self._step("A conflict comes to light, and compliance walls Ana off from the matter.")
        offset = self._change("deny", f"matter:{matter}", ["user:ana"], "Conflict of interest")
        self._narrate(f"   Kafka has the wall at offset {offset}. Nothing waits for the indexes.")
        self._step("Ana asks the same again, in the very next request.")
        after = self._shown(self._ana.ask(question))
        if any(citation["matter"] == matter for citation in after["citations"]):
            raise PrivityError("Ana was answered from behind the wall. Please report this.")

        self._step("Ben, who is not walled off, asks the same.")
        colleague = self._shown(self._ben.ask(question))
        audit = self._audit(before["citations"][0]["document"])
        return {
            "question": question,
            "before": before,
            "after": after,
            "colleague": colleague,
            "audit": audit,
        }

    def _audit(self, document: str) -> Json:
        def told(kind: type[Finding], reply: object) -> object:
            for line in table(kind.columns, kind.model_validate(reply).rows()):
                self._narrate(f"   {line}")
            return reply

        self._step(f"An auditor asks who could ever read {document},")
        who = told(Who, self._compliance.audit_who(document, from_="0"))
        self._narrate("\n   why Ana cannot now,")
        why = told(Why, self._compliance.audit_explain(document, "ana"))
        self._narrate("\n   and who was shown it.")
        shown = told(Disclosures, self._compliance.audit_disclosures(document=document))
        return {"who": who, "explain": why, "disclosures": shown}

    def _step(self, text: str) -> None:
        self._narrate(f"\n{next(self._steps)}. {text}")

    def _change(
        self, op: Literal["add_member", "grant", "deny"], target: str, principals: list[str], reason: str
    ) -> int:
        event = PermissionSubmission(
            event_id=uuid.uuid4().hex, op=op, target=target, principals=principals, reason=reason
        )
        return self._compliance.change_permissions([event])["offset"]

    def _publish(self, paths: list[Path], options: PublishOptions) -> Report:
        report = publish_paths(self._compliance, paths, None, options, wait=True)
        for line in (
            *report_problems(report),
            f"{', '.join(path.name for path in paths)}: {summary(report)}",
        ):
            self._narrate(f"   {line}")
        if not report.having("indexed"):
            raise PrivityError("None of the files could be read.")
        return report

    def _shown(self, reply: AskReply) -> AskReply:
        for line in "\n".join(answer_lines(reply)).splitlines():
            self._narrate(f"   {line}")
        return reply

    def _answerable(self, report: Report) -> str:
        for question in itertools.islice(self._questions(report), _QUESTIONS_TRIED):
            if self._ana.ask(question)["status"] == "answered":
                return question
        raise PrivityError(
            "The demo found nothing to ask of these files. Give it a question with --question."
        )

    def _questions(self, report: Report) -> Iterator[str]:
        for outcome in report.having("indexed"):
            document = self._ana.document(str(outcome.document))
            topics = [
                section["heading"]
                for section in document["outline"]
                if section["clause"] and section["heading"]
            ]
            # The first sections of a contract are mostly its definitions.
            for topic in topics[len(topics) // 2 :][:3]:
                yield f"What does “{document['title']}” say about {topic.lower()}?"
            yield " ".join(document["text"].split()[:20])[:300]
