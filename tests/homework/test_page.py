"""Homework worked in its page on a phone, and then graded."""

import re
import shutil

import pytest
from classroom import submissions as s
from homework import student as a
from web.reader import audit, button, enter, expect, is_uncovered, typed

from course_tools.classroom.course import Course


class Finger:
    def __init__(self, page):
        self.page = page

    def reach(self, control):
        control.tap()

    press = reach

    def pick(self, menu, value):
        menu.select_option(value)


class Keys(Finger):
    def reach(self, control):
        """Go on by Tab from wherever the focus is."""
        for _ in range(200):
            if control.evaluate("x => x === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    def press(self, control):
        self.reach(control)
        self.page.keyboard.press("Space")

    def pick(self, menu, value):
        self.reach(menu)
        while menu.input_value() != value:
            self.page.keyboard.press("ArrowDown")


def answer(hand, card, answers):
    for name, value in answers.items():
        part, entries = card.locator(f"[data-part={name}]"), typed([value])
        while any(isinstance(x, list) for x in entries):
            entries = [y for x in entries for y in (x if isinstance(x, list) else [x])]
        for k, entry in enumerate(entries):
            if part.locator("[type=text]").count():
                hand.reach(part.locator("[type=text]").nth(k))
                hand.page.keyboard.type(entry)
            elif part.locator("select").count():
                hand.pick(part.locator("select").nth(k), entry)
            else:
                hand.press(part.get_by_label(entry, exact=True))


@pytest.mark.parametrize("by", [Finger, Keys])
@pytest.mark.parametrize("name", ["oddments", "week", "test"])
def test_the_grader_and_nbgrader_give_the_total_that_was_shown(page, course, tmp_path, name, by):
    hand, student = by(a.open_page(page, name)), "" if name == "oddments" else "0071234"
    if student:
        expect(a.problem(page, 1)).to_contain_text("Give your student id")
        hand.reach(page.get_by_label("Your student id"))
        page.keyboard.type(student)
        hand.press(button(page, "Start"))
    problems, right = a.problems_of(course, name, student), 0
    for number in (1, 2, 7)[: len(problems)]:
        card, answers = a.problem(page, number), dict(problems[number].answers)
        if number == 1:
            answers["value"] = "-1000"
        expect(card.locator(".ct-part").last).to_be_visible()
        answer(hand, card, answers)
        hand.press(button(card, "Check"))
        marks = problems[number].mark(**answers)
        right += marks.score
        summary = "can be read" if name == "test" else f"{marks.score:g} of {marks.max_score:g}"
        expect(card.locator(".ct-status b")).to_contain_text(summary)
    most = sum(x.points for x in problems.values())
    assert 0 < right < most
    shown = "9 of 9 answered" if name == "test" else f"{right:g} of {most:g} marks"
    expect(page.locator(".ct-total")).to_have_text(shown)
    assert is_uncovered(page.locator(".ct-total"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    file, work = a.download(page, hand.press)
    assert file == f"{student}_{name}.ipynb".lstrip("_")
    plain = Course(shutil.copytree(course.root, tmp_path / "plain"))
    s.submit(course, "0071234", work, name, file)
    assert a.graded(course, name) == {"0071234": ("graded", right)}
    s.submit(plain, "0071234", work, name, file)
    assert a.autograded(plain, name, "0071234") == right


def test_a_chapter_leads_both_ways_in_and_the_page_has_the_assignments_own_words(page):
    page.goto("book/oddments.html")
    expect(page.get_by_role("link", name="Open the notebook")).to_be_visible()
    page.get_by_role("link", name="Do the homework").tap()
    expect(page.locator("main")).to_contain_text("Four subtractions solve any 2×2 game")
    assert not re.search("Run All|Shift|[Dd]ouble-click|cell|`", page.inner_text("main"))
    a.open_page(page, "week")
    expect(page.locator("h1")).to_have_text("Mixing </script> by hand")
    expect(page.locator("main p").first).to_have_text("Due: Saturday 5 October 2199, 17:00")


def test_all_but_marking_works_with_no_python(page):
    page.context.route(re.compile("pyodide|whl"), lambda route: route.abort())
    card = a.problem(a.open_page(page), 1)
    a.boxes(page, 1, "value").fill("17/7")
    button(card, "Hint").tap()
    expect(card.locator(".ct-hint").first).to_be_visible()
    expect(page.locator(".ct-gaps")).to_contain_text("Problem 1 is saved, but not checked.")
    expect(page.locator(".ct-total")).to_have_text("Not checked")
    assert 'value_1 = "17/7"' in a.source(a.download(page)[1], "answer-1")
    page.context.unroute_all()
    button(card, "Check").tap()
    expect(page.locator(".ct-total")).to_have_text("1 of 29 marks")


def test_what_is_blank_or_unreadable_is_named_above_the_download(page):
    a.open_page(page)
    a.boxes(page, 3, "rose").first.fill("1")
    a.boxes(page, 3, "value").fill("three-ish")
    gaps = page.locator(".ct-gaps li")
    expect(gaps.nth(2)).to_have_text("Problem 3: part (b) is blank; part (c) cannot be read.")
    expect(gaps.last).to_have_text("In your own words is blank.")
    assert "rose_3 = [1, 0]" in a.source(a.download(page)[1], "answer-3")


def test_a_verdict_never_stands_for_an_answer_that_has_changed(page):
    card = a.problem(a.open_page(page), 1)
    a.boxes(page, 1, "value").fill("17/7")
    button(card, "Check").tap()
    expect(card.locator(".ct-status b")).to_have_text("1 of 5 marks.")
    a.boxes(page, 1, "value").fill("17/")
    expect(card.locator("[data-part=value]")).to_have_attribute("data-status", "edited")
    expect(card.locator(".ct-status")).to_be_empty()
    expect(page.locator(".ct-total")).to_have_text("0 of 29 marks")


def test_a_sealed_page_says_the_same_of_a_right_answer_as_of_a_wrong_one(page, course):
    a.give_id(a.open_page(page, "test"), "ann")
    card, seen = a.problem(page, 2), []
    right = a.problems_of(course, "test", "ann")[2].answers
    for answers in (right, right | {"value": 987, "lower": "1/977", "rose": ["1/9", "8/9"]}):
        enter(card, answers)
        button(card, "Check").tap()
        expect(card.locator(".ct-status b")).to_have_text("5 of 5 can be read.")
        seen.append(page.locator("body").text_content())
    assert seen[0] == seen[1] and not button(page, "Hint").count()
    enter(card, {"value": "0.15", "lower": "0,15", "upper": "one?"})
    gap = (
        "(a) needs three decimal places, if you rounded it; part (b) cannot be read; part (e) needs"
    )
    expect(page.locator(".ct-gaps li").last).to_contain_text(gap)


def test_a_table_made_smaller_by_mistake_loses_nothing(page):
    card = a.problem(a.open_page(page, "coding"), 3)
    card.get_by_label("Row B, column B").fill("\u200e7")
    for rows in ("1", "2"):
        card.get_by_label("Rows").select_option(rows)
    assert '[["", ""], ["", 7]]' in a.source(a.download(page)[1], "answer-3")


def test_a_written_answer_previews_its_mathematics_and_all_else_stays_text(page):
    words = r"<img src=x onerror=alert(1)> $\frac{2}{7}$, $\href{javascript:1}{x}$ and $5 or $6"
    a.open_page(page).get_by_label("Your answer").fill(words)
    shown = page.locator(".ct-preview")
    expect(shown.locator("mfrac")).to_have_text(re.compile(r"2\s*7"))
    expect(shown).to_contain_text(re.compile(r"<img src=x onerror=alert.*and \$5 or \$6", re.S))
    assert not shown.locator("img, [href]").count()
    assert a.source(a.download(page)[1], "written") == words


@pytest.mark.parametrize("name", ["oddments", "week", "test", "coding"])
def test_axe_finds_no_serious_fault(page, axe, name):
    a.open_page(page, name)
    if name in ("week", "test"):
        assert audit(axe, page, "html") == []
        a.give_id(page, "ann")
    a.boxes(page, 1, "value").fill("0.5")
    button(a.problem(page, 1), "Check").tap()
    expect(a.problem(page, 1).locator(".ct-status b")).to_be_visible()
    if name != "test":
        page.get_by_label("Your answer").fill("$x^2$")
        a.choose(page, "Add a photo", a.photo())
        expect(page.locator(".ct-photos img")).to_be_visible()
    assert audit(axe, page, "html") == []
