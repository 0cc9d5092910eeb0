from pathlib import Path

from loguru import logger

from pagelift.app.console import display


def test_progress_has_files_pages_rate_and_time_left(monkeypatch, capsys):
    monkeypatch.setattr(display.time, "monotonic", lambda: now)
    now = 0
    with display.Display() as shown:
        shown.expect_files(4)
        for name, pages in (("a", 10), ("b", 5)):
            for done in range(pages + 1):
                now = 30 if (name, done) == ("b", 5) else 1
                shown.pages_done(Path(name), done, 10)
            if pages == 10:
                shown.file_done()
    assert capsys.readouterr().err == "1/4 files, 15 pages, 0.5 a second, 0:00:50 left\n"


def test_a_file_that_fails_midway_is_counted_once(monkeypatch, capsys):
    monkeypatch.setattr(display, "PLAIN_INTERVAL_SECONDS", 0)
    with display.Display() as shown:
        shown.expect_files(1)
        shown.pages_done(Path("a.pdf"), 1, 3)
        shown.file_done()
    assert capsys.readouterr().err.splitlines()[-1].startswith("1/1 files")


def test_a_traceback_cannot_steer_the_terminal_or_pass_for_a_message(capsys):
    with display.Display(verbose=True):
        logger.opt(exception=ValueError("\x1b[2J\nerror: forged")).debug("a bug")
    assert capsys.readouterr().err == "debug: a bug\n  | ValueError: \\x1b[2J\n  | error: forged\n"
