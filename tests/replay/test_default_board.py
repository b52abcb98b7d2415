"""The board of a game that has none, and what happens when a game's own board fails."""

import shutil

import pytest
from playwright.sync_api import expect

from arena.replay import has_board, offline_page
from engines import GAMES
from tests.accessibility import axe_findings
from tests.replay.games import added, example
from tests.replay.games.oddities.game import MARKUP
from tests.replay.records import play, played, views
from tests.replay.site import PHONE, WIDE, at_frame, visit, watch

DRAWS_OWN = 'Botyard.board("noughts", () => Botyard.el("p.own", WORDS));'
SHAPE = """({ players, key, values }) => {
  const frames = values.map((value) => ({ view: { [key]: value }, seat: null }));
  const shapes = new Botyard.ViewShapes({ frames, seats: Array(players), last: frames.length - 1 });
  const rows = shapes.grid([key])?.rows(values[0]);
  return shapes.perSeat.length ? "per seat" : rows ? `${rows.length} by ${rows[0].length}` : "other";
}"""


def scrolls_sideways(page):
    return page.evaluate(
        "[...document.querySelectorAll('html, .board')].some(it => it.scrollWidth > it.clientWidth)"
    )


def open_file(page, tmp_path, record):
    (file := tmp_path / "match.html").write_text(offline_page(record), encoding="utf-8")
    page.goto(file.as_uri())


def test_a_board_of_nine_squares_is_a_grid_with_each_seats_marks_and_the_last_move_outlined(tab):
    with example("noughts"):
        record = play("noughts", 2, bot="passive")
        watch(tab, record, "#turn=2")
    assert tab.locator(".view-cell").all_inner_texts() == ["X", "O", "X", *[""] * 6]
    expect(tab.locator('.view-cell[data-seat="1"]')).to_have_text("O")
    expect(tab.locator(".view-cell.changed")).to_have_attribute(
        "data-tip", "Row 0, column 2: X\nBefore this move: \N{EN DASH}"
    )
    first, below = (tab.locator(".view-cell").nth(at).bounding_box() for at in (0, 3))
    assert (below["x"], first["width"]) == (first["x"], first["height"])
    assert tab.locator(".seat-name").all_inner_texts() == ["passive-a", "passive-b"]


def test_grids_and_per_seat_lists_are_told_apart_by_the_whole_match(tab):
    def shape(players, key, *values):
        return tab.evaluate(SHAPE, {"players": players, "key": key, "values": list(values)})

    watch(tab, played("kyoto-protocol", 2, bot="greedy"))
    for board in ("X...O....", "X..\n.O.\n...\n", ["X..", ".O.", "..."], ["red"] * 9, [[0] * 3] * 3):
        assert shape(3, "board", board) == "3 by 3"
    assert shape(2, "board", ["." * 9] * 9) == "9 by 9"
    assert shape(2, "columns", [[None] * 6] * 7) == "7 by 6"
    assert shape(3, "field", [[0] * 3] * 3) == "3 by 3"
    assert shape(3, "hands", [[1, 2, 3]] * 3, [[1, 2], [1, 2, 3], [1, 2, 3]]) == "per seat"
    assert shape(2, "pits", [[4] * 6] * 2) == "per seat"
    assert shape(2, "cash", {"0": 5, "1": 7}) == "per seat"
    assert shape(2, "dice", [3, 4]) == "other"
    assert shape(2, "trick", ["a", "b"], []) == "other"
    assert shape(2, "dominoes", [[1, 2]] * 3, [[1, 2]] * 4) == "other"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_hands_are_chips_in_the_seats_panels_and_hidden_ones_are_blank(tab, theme):
    with example("tricks"):
        record = play("tricks", 3, bot="passive")
        view = list(views(record, "1"))[2]
        watch(tab, record, "#turn=1&view=1")
    seats = tab.locator(".seat")
    assert seats.nth(1).locator(".view-chip").all_inner_texts() == view["hands"][1]
    expect(seats.nth(2).locator(".view-chip.blank")).to_have_count(5)
    assert tab.locator(".view-shared .view-chip").all_inner_texts() == view["trick"]
    expect(tab.locator(".view-chip.changed")).to_have_text(record["moves"][1]["move"])
    expect(tab.locator(".label .changed")).to_have_text("4")
    tab.emulate_media(color_scheme=theme)
    assert axe_findings(tab, within=".board") == []


@pytest.mark.parametrize("size", [WIDE, PHONE], ids=["wide", "phone"])
def test_a_large_odd_view_stays_text_and_is_cut_to_a_usable_size(tab, size):
    with example("oddities"):
        watch(tab, play("oddities", 12, bot="passive"), size=size)
    for frame in range(1, 5):
        tab.keyboard.press("ArrowRight")
        at_frame(tab, frame)
        assert not scrolls_sideways(tab)
    expect(tab.locator(".view-figure, .view-text").filter(has_text=MARKUP)).to_have_count(1)
    assert tab.locator("#made").count() == 0
    expect(tab.locator(".view-figure.changed").first).to_have_text("1.33333")
    expect(tab.locator(".view-field", has_text="4884 more").locator(".view-chip.changed")).to_have_text(
        "5003"
    )
    tab.keyboard.press("End")
    expect(tab.locator(".seat").first).to_contain_text("12th")


def test_a_shipped_game_without_its_board_is_drawn_and_keeps_its_scroll_position(tab, monkeypatch, tmp_path):
    record = played("stinky-business", 5, bot="greedy")
    shutil.copy(GAMES[record["game"]].folder / "components.toml", tmp_path)
    monkeypatch.setattr(GAMES[record["game"]], "folder", tmp_path)
    watch(tab, record, "#turn=99")
    money = tab.locator('.seat [data-tip*=" money:"]').all_inner_texts()
    assert money == [str(player["money"]) for player in list(views(record))[100]["players"]]
    tab.evaluate("document.querySelector('.board').scrollTop = 50")
    tab.keyboard.press("ArrowRight")
    at_frame(tab, 101)
    assert tab.evaluate("document.querySelector('.board').scrollTop") == 50
    assert not scrolls_sideways(tab)


@pytest.mark.parametrize(("prefix", "main"), [("board/", "board/board"), ("board-", "board")])
def test_a_board_of_several_files_works_offline_however_they_are_saved(page, tmp_path, prefix, main):
    files = {
        f"{prefix}words.js": 'const WORDS = "é </script> <!--";\r\n'.encode("cp1252"),
        f"{main}.js": DRAWS_OWN.encode("utf-16"),
        f"{main}.css": ".own { width: 123px; }\r\n/* </style> */".encode("utf-8-sig"),
        "._board.js" if main == "board" else "board/._board.js": b"\0\5\26\7",
    }
    with added("noughts", tmp_path, files):
        assert has_board("noughts")
        open_file(page, tmp_path, play("noughts", 2, bot="passive"))
    expect(page.locator("p.own")).to_have_text("é </script> <!--")
    expect(page.locator("p.own")).to_have_css("width", "123px")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (DRAWS_OWN, "WORDS is not defined"),
        ("Botyard.bored();", "Botyard.bored is not a function"),
        ('Botyard.board("crosses", () => null);', 'must call Botyard.board("noughts", ...)'),
    ],
)
def test_a_board_that_throws_gives_way_to_a_message_and_the_default_board(
    page, console_errors, tmp_path, source, cause
):
    with added("noughts", tmp_path, {"board/board.js": source.encode()}):
        open_file(page, tmp_path, play("noughts", 2, bot="passive"))
    expect(page.locator(".board-failure")).to_contain_text(cause)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".view-cell.changed")).to_have_text("X")
    assert cause in console_errors[0]
    console_errors.clear()


def test_a_board_with_a_syntax_error_gets_a_message_on_the_site_and_offline(page, console_errors, tmp_path):
    with added("noughts", tmp_path, {"board/board.js": b"Botyard.board(;"}):
        record = play("noughts", 2, bot="passive")
        open_file(page, tmp_path, record)
        expect(page.get_by_role("alert")).to_contain_text("board script has a syntax error: Unexpected token")
        visit(page, record)
        expect(page.get_by_role("alert")).to_contain_text("board script has a syntax error: Unexpected token")
    console_errors.clear()
