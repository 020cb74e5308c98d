"""Reads the lines with which a mailer opens a message: a block of headers, or "On Monday, Ana wrote:"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from processors.text.history.stamps import Stamp, find_stamp

_LABELS = {
    "from": "From|Von|De|Van|Da|差出人|送信者",
    "sent": "Sent|Gesendet|Envoyé(?: le)?|Enviado(?: el)?|Verzonden|Inviato|送信日時",
    "date": "Date|Datum|Fecha|Data|日付|日時",
    "to": "To|An|À|A|Pour|Para|Aan|宛先",
    "subject": "Subject|Betreff|Objet|Sujet|Asunto|Onderwerp|Oggetto|件名",
    "other": "C[Cc]|cc|B[Cc][Cc]|bcc|Kopie|Copie(?: à)?|Reply-[Tt]o|Importance|Attachments|Sent by|Message-I[Dd]",
}
_LABEL = re.compile(
    rf"(?<![^\s|])\*?(?:{'|'.join(f'(?P<{key}>{names})' for key, names in _LABELS.items())}) ?[:：]\*?[ |]*+"
)
_SEPARATOR = re.compile(
    r"""[-—_* ]*+(?:(?:original|forwarded|reply)\ (?:message|appointment)(?:\ from\ .{1,120})?
      | begin\ forwarded\ message|forwarded\ by\ .{1,80}\ on(?:\ [\d/.-]{6,10}(?:\ [\d:]{4,8}(?:\ ?[ap]m)?)?)?
      | (?:ursprüngliche|weitergeleitete|original)[ -]?nachricht|anfang\ der\ weitergeleiteten\ nachricht
      | (?:début\ du\ )?message\ (?:d['’]origine|original|transféré|réexpédié)
      | (?:inicio\ del\ )?mensaje\ (?:original|reenviado)
      | (?:begin\ )?(?:oorspronkelijk|origineel|doorgestuurd)\ bericht|(?:inizio\ )?messaggio\ (?:originale|inoltrato)
      | 元のメッセージ|転送(?:された)?メッセージ)[-—_*:： ]*+""",
    re.IGNORECASE | re.VERBOSE,
)
_WROTE = re.compile(
    r"""(?:\ (?:wrote|writes|a\ écrit|escribió|ha\ scritto|het\ volgende\ geschreven)|のメール|さんは書きました)\ ?[:：]
      | \b(?:schrieb|schreef|wrote\ on)\ .{1,160}?:(?=\ |$)|(?<=>)\ ?[:：]$|\ >>>$""",
    re.VERBOSE,
)
_BEGINS = re.compile(r"(?:On|Am|Le|El|Op|Il(?: giorno)?|At|In a message dated) ")
_FILLERS = re.compile(
    r"^[\s,、:]*+(?:(?:schrieb|schreef|heeft|door) )?"
    r"|(?: (?:wrote(?: on)?|writes|a écrit|escribió|ha scritto|het volgende geschreven|schrieb am|schreef op|on)"
    r"|のメール|さんは書きました)?[\s,:：]*+(?:>>>)?$"
)
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]++@[\w-]++(?:\.[\w-]++)*+")
_AFTER_NAME = re.compile(r" ?(?:\(?<|\[mailto:|\((?=\S+@)|/(?=\w[^/]*+/|\w++$|\w++@))")
_ONLY_A_TIME = re.compile(r"[\d/:. ]*+(?:[AP]M)?")
_ON_BEHALF = re.compile(r"(?i).* on behalf of ")
_LONGEST_LINE, _LONGEST_BLOCK, _LONGEST_NAME, _MOST_WRAPS = 400, 40, 80, 3


@dataclass(frozen=True, slots=True)
class Opening:
    lines: int
    author: str | None
    stamp: Stamp | None
    # It has what a mailer writes, and what a memo or a sentence about a letter lacks.
    is_mailed: bool
    is_header: bool
    # It follows words such as "Original Message".
    is_announced: bool = False
    # Gmail prints a conversation with its oldest message first, and no subject above each.
    is_printed: bool = False


def opening_at(lines: Sequence[str], at: int) -> Opening | None:
    """Takes lines without their quotation marks, and with single spaces."""
    separator = _SEPARATOR.match(lines[at][:_LONGEST_LINE])
    rest = lines[at][separator.end() :] if separator else ""
    if separator is None or (rest and not _LABEL.match(rest)):
        return _header(lines, at) or _attribution(lines, at) or _notes_header(lines, at)
    below = [rest, *lines[at + 1 : at + _LONGEST_BLOCK]]
    first = next((place for place, line in enumerate(below) if not _ONLY_A_TIME.fullmatch(line)), 0)
    found = _header(below, first) or _notes_header(below, first) or _attribution(below, first)
    if found is None:
        return Opening(1, None, None, is_mailed=True, is_header=True, is_announced=True)
    return replace(found, lines=first + found.lines, is_mailed=True, is_announced=True)


def _header(lines: Sequence[str], at: int) -> Opening | None:
    fields, count = _fields(lines, at)
    if "from" not in fields or len(fields.keys() - {"other"}) < 2:
        return None
    stamp = find_stamp((fields.get("sent") or fields.get("date", ""))[:_LONGEST_LINE])
    if stamp is None and (stamp := find_stamp(fields["from"][:_LONGEST_LINE])):
        fields["from"] = _FILLERS.sub("", fields["from"][: stamp.start].rstrip())
    timed = stamp and (stamp.has_time or "sent" in fields) and len(fields) > 2
    addressed = "subject" in fields and _ADDRESS.search(fields["from"], 0, _LONGEST_LINE)
    return Opening(count, _name(fields["from"]), stamp, bool(timed or addressed), is_header=True)


def _fields(lines: Sequence[str], at: int) -> tuple[dict[str, str], int]:
    """Returns the headers and how many lines they take. A PDF may wrap a value, or run several on one line."""
    fields: dict[str, str] = {}
    key, count, wrapped = "", 0, list[str]()
    for place in range(at, min(len(lines), at + _LONGEST_BLOCK)):
        line = lines[place].lstrip("| ")
        if label := _LABEL.match(line):
            if label.lastgroup in fields.keys() - {"other"}:
                break
            if wrapped:
                fields[key] = " ".join([fields[key], *wrapped]).strip()
            labels = list(_LABEL.finditer(line, 0, 10 * _LONGEST_LINE))
            for each, end in zip(labels, [*(other.start() for other in labels[1:]), None], strict=True):
                key = each.lastgroup or ""
                fields.setdefault(key, line[each.end() : end].strip("| "))
            count, wrapped = place + 1 - at, []
        elif not fields or (line and not lines[place - 1] and (fields[key] or wrapped)):
            break
        elif line:
            wrapped.append(line)
            if len(wrapped) > _MOST_WRAPS and not {"@", ";"} & set(line):
                break
    return fields, count


def _notes_header(lines: Sequence[str], at: int) -> Opening | None:
    """Reads a name and a time with no label, above "To:". Lotus Notes and Gmail's printed page write them so."""
    below = [place for place in range(at, min(len(lines), at + 14)) if lines[place]][:4]
    to = next((place for place in below if (m := _LABEL.match(lines[place])) and m["to"]), at)
    above = [lines[place] for place in below if place < to]
    words = " ".join(above)
    stamp = find_stamp(words) if 0 < len(words) < _LONGEST_LINE else None
    if not stamp or not stamp.has_time or not 0 < stamp.start <= len(above[0]) + 1:
        return None
    fields, count = _fields(lines, to)
    if "from" in fields and fields.keys() & {"sent", "date"}:
        return None
    if _LABEL.match(above[0]) or not ("subject" in fields or "@" in above[0]):
        return None
    name = _name(_FILLERS.sub("", words[: stamp.start].rstrip("| ")))
    return Opening(
        to - at + count, name, stamp, is_mailed=True, is_header=True, is_printed="subject" not in fields
    )


def _attribution(lines: Sequence[str], at: int) -> Opening | None:
    words, count = lines[at][:_LONGEST_LINE], 1
    begins = _BEGINS.match(words)
    while not (verb := _WROTE.search(words)):
        if not (begins or words[:4].isdecimal()) or count == _MOST_WRAPS or at + count == len(lines):
            return None
        words, count = f"{words} {lines[at + count][:_LONGEST_LINE]}".rstrip(), count + 1
    rest, words = words[verb.end() :], words[begins.end() if begins else 0 : verb.end()]
    stamp, addressed = find_stamp(words), bool(_ADDRESS.search(words))
    timed = bool(stamp and stamp.has_time)
    leads = bool(stamp and not stamp.start)
    # A sentence of the sender's own may end in the same verb, and a PDF runs the quotation on after it.
    if (begins and not leads and not (timed and count == 1)) or (rest and not (timed and addressed)):
        return None
    if verb[0].strip(" :：") in ("", ">>>") and not (timed and addressed):
        return None
    person = words if stamp is None else words[stamp.end :] if leads else words[: stamp.start]
    name = _name(_FILLERS.sub("", person.rstrip()))
    if not name or name.count(" ") > (6 if stamp else 3):
        return None
    return Opening(count, name, stamp, timed or (addressed and "<" in words), is_header=False)


def _name(person: str) -> str | None:
    """Returns the name in `"Ana Ruiz" <ana@example.com>`, or the address if there is nothing else."""
    person = _ON_BEHALF.sub("", person[:_LONGEST_LINE], 1)
    name = _AFTER_NAME.split(person, 1)[0].strip("\"'“”*, ")
    address = _ADDRESS.search(person)
    if " " in name and address and name.endswith(address[0]):
        # Lotus Notes writes "Ana Ruiz@ACME", and a page that drops angle brackets "Ana Ruiz ana@example.com".
        name = name.removesuffix(address[0]).strip() if "." in address[0] else name.partition("@")[0]
    return (name or (address[0] if address else ""))[:_LONGEST_NAME] or None
