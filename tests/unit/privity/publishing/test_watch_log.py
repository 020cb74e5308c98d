from privity.publishing.report import FileOutcome, Report
from privity.terminal.publishing import WatchLog


def test_what_lasts_is_logged_once_and_a_name_cannot_start_a_line(capsys):
    log, failed = (
        WatchLog(as_json=False),
        FileOutcome(path="a\nb.pdf", state="failed", cause="It is damaged."),
    )
    for _ in range(2):
        for _ in range(3):
            log.passed(Report(files=[failed]))
        for _ in range(3):
            log.trouble("The API does not answer.")
    events = [line.split()[1] for line in capsys.readouterr().out.splitlines()]
    assert events == ["failed", "synced", "error", "synced", "error"]
