"""A class, from the printed link to the data."""

import csv
from pathlib import Path

import pytest
from actions import button, follow, heading, scan
from playwright.sync_api import expect

STUDIES = Path(__file__).resolve().parents[2] / "examples/studies"


def start_session(teacher, server, rounds):
    teacher.goto(server.link)
    teacher.get_by_role("link", name="prisoners-dilemma").click()
    teacher.get_by_label("rounds").fill(str(rounds))
    button(teacher, "Start a session").click()
    return teacher.locator("p.code").inner_text()


def join(page, server, code, label):
    page.goto(f"{server.url}/join/{code}?label={label}")
    button(page, "Join").click()
    button(page, "Continue").click()
    return page


def choices(teacher):
    follow(teacher, "Monitor")
    with teacher.expect_download() as download:
        follow(teacher, "Download the choices")
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    return sorted((row["label"], int(row["round"]), row["choice"], row["payoff"]) for row in rows)


@pytest.mark.parametrize(("teacher_on", "students_on"), [("desktop", "phone"), ("phone", "desktop")])
def test_a_whole_session(server, device, look, tmp_path, teacher_on, students_on):
    server.start("--public-url", f"http://localhost:{server.port}")
    teacher, ada, bo, late = device(teacher_on), device(students_on), device(students_on), device(students_on)
    teacher.goto(f"{server.url}/lab")
    look(teacher, "sign-in")
    teacher.goto(server.link)
    assert "token" not in teacher.url
    teacher.get_by_role("link", name="prisoners-dilemma").click()
    teacher.get_by_label("rounds").fill("ten")
    button(teacher, "Start a session").click()
    expect(teacher.get_by_role("alert")).to_contain_text('cannot be "ten"')
    look(teacher, "refused-session")
    code = start_session(teacher, server, 10)
    look(teacher, "project")

    link = scan(teacher, tmp_path)
    assert link == f"http://localhost:{server.port}/join/{code}"
    ada.goto(link)
    bo.goto(server.url)
    look(bo, "code")
    bo.get_by_label("code").fill(code.lower())
    bo.keyboard.press("Enter")
    for page, label in [(ada, "Ada"), (bo, "<b>Bo")]:
        page.get_by_label("Your name").fill(label)
        look(page, "join")
        button(page, "Join").click()
        heading(page).to_have_text("Instructions")
    look(ada, "instructions")
    expect(teacher.locator("#live")).to_have_text("2 people have joined.")

    follow(teacher, "Monitor")
    button(ada, "Continue").click()
    heading(ada).to_have_text("Waiting for a partner")
    look(ada, "lobby")
    button(bo, "Continue").click()
    # Ada plays tit for tat, and Bo defects from round 8 on.
    plays = [("cooperate", "cooperate", 3, 3)] * 7 + [("cooperate", "defect", 0, 5)] + [("defect", "defect", 1, 1)] * 2
    for number, (first, second, points, _) in enumerate(plays, 1):
        heading(ada).to_have_text(f"Round {number} of 10")
        if number == 8:
            look(ada, "choose")
        button(ada, first).click()
        heading(ada).to_have_text("Waiting for your partner")
        if number == 8:
            expect(teacher.get_by_role("row", name="1 Ada waiting")).to_contain_text("2 <b>Bo")
            expect(teacher.locator("tbody tr").first).to_contain_text("holds up 1")
            look(teacher, "monitor")
            ada.get_by_text("Read again: Instructions").click()
            expect(ada.get_by_text("You play 10 rounds")).to_be_visible()
            look(ada, "wait")
        button(bo, second).click()
        expect(ada.locator("main")).to_contain_text(f"You earn {points} in this round")
        if number == 8:
            look(ada, "round-results")
        button(ada, "Continue").click()
        button(bo, "Continue").click()
    expect(ada.locator(".total")).to_have_text("You earned 23 points in all.")
    look(ada, "end")

    join(late, server, code, "Cy")
    heading(late).to_have_text("Waiting for a partner")
    follow(teacher, "3 Cy")
    look(teacher, "participant")
    teacher.go_back()
    follow(teacher, "Close joining…")
    look(teacher, "close")
    button(teacher, "Close joining").click()
    heading(late).to_have_text("No partner was left")
    look(late, "unmatched")
    late.goto(link)
    heading(late).to_have_text("This session is full")
    look(late, "full")

    follow(teacher, "Results")
    expect(teacher.locator(".headline")).to_contain_text("cooperate in 75% of 20 choices; in equilibrium it is 0%")
    look(teacher, "results")
    expected = [("Ada", number, play[0], str(play[2])) for number, play in enumerate(plays, 1)]
    expected += [("<b>Bo", number, play[1], str(play[3])) for number, play in enumerate(plays, 1)]
    assert choices(teacher) == sorted(expected)
    follow(teacher, "saddlepoint")
    look(teacher, "start")


def test_the_odd_student_gets_a_bot_and_a_round_closes_without_defaults(server, device, look):
    server.start(str(STUDIES.parent / "penalty-kick.csv"), "players=Kicker,Keeper", "rounds=1")
    teacher = device("desktop")
    teacher.goto(server.link)
    button(teacher, "Start a session").click()
    code = teacher.locator("p.code").inner_text()
    ada, _, odd = (join(device("phone"), server, code, label) for label in ["Ada", "Bo", "Cy"])
    heading(odd).to_have_text("Waiting for a partner")
    follow(teacher, "Monitor")
    follow(teacher, "Close joining…")
    expect(teacher.locator("#waiting")).to_have_text("Waiting without a partner: 1 person.")
    look(teacher, "close-with-bots")
    button(teacher, "Give them bots and close").click()
    expect(odd.locator(".notice")).to_contain_text("A computer program")

    ada.locator(".buttons button").first.click()
    heading(ada).to_have_text("Waiting for your partner")
    follow(teacher, "Controls")
    look(teacher, "controls-of-a-table")
    button(teacher, "Close the round").click()
    expect(ada.locator("main")).to_contain_text("You earn")
    follow(teacher, "Results")
    expect(teacher.locator("main")).to_contain_text("Kicker plays")
    assert teacher.locator("figure").first.bounding_box()["width"] > 1000
    look(teacher, "results-of-a-table")


def test_reload_back_a_double_click_and_a_second_tab_repeat_nothing(server, device):
    server.start()
    teacher = device("desktop")
    code = start_session(teacher, server, 3)
    ada, bo = join(device("desktop"), server, code, "Ada"), join(device("phone"), server, code, "Bo")
    heading(ada).to_have_text("Round 1 of 3")
    ada.reload()
    ada.go_back()
    heading(ada).to_have_text("Round 1 of 3")
    tab = ada.context.new_page()
    tab.goto(f"{server.url}/join/{code}")
    button(bo, "defect").tap()
    heading(bo).to_have_text("Waiting for your partner")
    button(tab, "cooperate").dblclick(delay=80)
    for page in (ada, tab):
        heading(page).to_have_text("Results of round 1 of 3")
    # A second click that lands on the next screen's button.
    button(ada, "Continue").click()
    heading(ada).to_have_text("Round 2 of 3")
    button(ada, "defect").dispatch_event("click", {"detail": 2})
    expect(button(ada, "defect")).to_be_enabled()
    assert choices(teacher) == [("Ada", 1, "cooperate", "0"), ("Bo", 1, "defect", "5")]
    expect(teacher.locator(".counts")).to_contain_text("2 joined")


def test_an_answer_outlasts_a_lost_connection_and_a_killed_server(server, device, look):
    server.start()
    teacher = device("desktop")
    code = start_session(teacher, server, 1)
    ada, bo = join(device("phone"), server, code, "Ada"), join(device("phone"), server, code, "Bo")
    heading(ada).to_have_text("Your choice")
    ada.context.set_offline(True)
    expect(ada.get_by_role("status")).to_contain_text("connection is lost")
    look(ada, "offline")
    button(ada, "defect").tap()
    expect(ada.get_by_role("status")).to_contain_text("not saved yet")
    ada.context.set_offline(False)
    heading(ada).to_have_text("Waiting for your partner")

    server.kill()
    expect(teacher.get_by_role("status")).to_contain_text("cannot be reached")
    button(bo, "cooperate").tap()
    expect(bo.get_by_role("status")).to_contain_text("not saved yet")
    server.start()
    for page, points in [(ada, 5), (bo, 0)]:
        expect(page.locator("main")).to_contain_text(f"You earn {points} in this round")
        expect(page.get_by_role("status")).to_be_empty()


def test_someone_who_shuts_the_tab_is_not_matched_and_a_bot_can_step_in(server, device):
    server.start()
    teacher = device("desktop")
    code = start_session(teacher, server, 1)
    follow(teacher, "Monitor")
    gone = join(device("phone"), server, code, "Gone")
    heading(gone).to_have_text("Waiting for a partner")
    gone.close()
    expect(teacher.get_by_role("row", name="1 Gone")).to_contain_text("seen")
    ada = join(device("phone"), server, code, "Ada")
    heading(ada).to_have_text("Waiting for a partner")
    follow(teacher, "2 Ada")
    button(teacher, "Give them a bot").click()
    expect(ada.locator(".notice")).to_contain_text("A computer program")
    button(ada, "defect").tap()
    expect(ada.locator("main")).to_contain_text("You earn 5")


def test_the_keyboard_alone_with_no_sockets_and_with_no_scripts(server, device):
    server.start()
    code = start_session(device("desktop"), server, 1)
    keys, plain = device("desktop"), device("desktop", java_script_enabled=False)
    keys.route_web_socket("**/socket", lambda socket: socket.close())
    with keys.expect_request("**/version?after=*"):
        join(keys, server, code, "Keys")
    join(plain, server, code, "Plain")
    heading(keys).to_have_text("Your choice")
    button(plain, "cooperate").click()
    heading(plain).to_have_text("Waiting for your partner")
    # A screen reader starts from the heading, and then come the table and the two choices.
    heading(keys).to_be_focused()
    expect(button(keys, "defect")).to_be_enabled()
    for key in ["Tab", "Tab", "Tab", "Enter"]:
        keys.keyboard.press(key)
    heading(keys).to_have_text("Results")
    heading(keys).to_be_focused()
    expect(plain.locator("main")).to_contain_text("your partner chose defect")


def test_a_rehearsal_in_the_dark_on_a_server_that_phones_cannot_reach(server, device, look):
    server.start(STUDIES / "grades.toml", "search-game")
    teacher = device("desktop", color_scheme="dark")
    teacher.goto(server.link)
    look(teacher, "studies")
    card = teacher.get_by_role("form", name="The grade game")
    card.get_by_label("seats").fill("3")
    button(card, "Rehearse").click()
    seats = [teacher.frame_locator(f"iframe[title='Seat {number}']") for number in (1, 2, 3)]
    expect(seats[2].locator(".notice")).to_contain_text("A computer program")
    button(seats[0], "α").click()
    heading(seats[0]).to_have_text("Waiting for your partner")
    look(teacher, "rehearse")
    button(seats[1], "β").click()
    expect(seats[0].locator("main")).to_contain_text("Your grade is A.")
    expect(seats[1].locator("main")).to_contain_text("Your grade is C.")

    follow(teacher, "saddlepoint")
    button(card, "Start a session").click()
    expect(teacher.locator(".notice")).to_contain_text("--host 0.0.0.0")
    expect(teacher.locator("img")).to_have_count(0)
    look(teacher, "loopback")
