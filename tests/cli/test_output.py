import sys

from corpuscore.cli.output import print_table, width_of

HEADER = ["name", "crawled_pages", "reason", "started_at"]
ROWS = [["東京の新聞" * 8, 1234567, "x" * 500, "2027-01-01T04:57:40Z"], ["b", 2, None, None]]


def test_a_narrow_terminal_cuts_text_then_gives_up_columns(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    print_table(HEADER, ROWS)
    out, err = capsys.readouterr()
    assert max(map(width_of, out.splitlines())) == 60
    assert "crawled_pages" in out and "1234567" in out and "started_at" not in out
    assert "No room for: started_at" in err


def test_a_pipe_gets_everything_and_one_long_cell_pads_no_other(capsys):
    print_table(HEADER, ROWS)
    _, long, short = capsys.readouterr().out.splitlines()
    assert "x" * 500 in long and "東京の新聞" * 8 in long and len(short) < 200
