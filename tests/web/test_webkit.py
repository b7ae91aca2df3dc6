"""The built site in WebKit, the engine of Safari."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from web.reader import PATIENCE_MS, typed

from course_tools.browser.practice import numbered

_LAST_OUTPUT = """
    return JSON.stringify(jupyterapp.shell.currentWidget.model.toJSON().cells.at(-1).outputs);
"""


def find(within, selector):
    return within.find_element(By.CSS_SELECTOR, selector)


def click(element):
    element.parent.execute_script(
        "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element
    )
    element.click()


def wait_for_text(element, words):
    WebDriverWait(element, PATIENCE_MS / 1000).until(
        lambda x: words in x.get_property("textContent"), f"The page never said {words!r}."
    )


def test_a_practice_card_is_marked(webkit, site_url):
    webkit.get(f"{site_url}book/oddments.html")
    card = find(webkit, ".ct-ready [data-family=oddments]")
    for part, answer in (numbered("oddments", 1).answers | {"value": 1000}).items():
        fields = card.find_elements(By.CSS_SELECTOR, f"[data-part={part}] [type=text]")
        entries = typed(answer if isinstance(answer, tuple | list) else [answer])
        for field, entry in zip(fields, entries, strict=True):
            click(field)
            field.send_keys(entry)
    click(find(card, ".ct-main"))
    wait_for_text(find(card, "[role=status]"), "4 of 5 marks")
    assert find(card, "[data-part=value]").get_attribute("data-status") == "wrong"


def test_a_notebook_checks_an_answer(webkit, site_url):
    webkit.get(f"{site_url}lite/lab/index.html?path=oddments.ipynb")
    run = webkit.find_element(By.XPATH, "//button[.='Run all' and not(@disabled)]")
    # JupyterLab draws only the cells that are in view.
    webkit.execute_script("""
        const notebook = jupyterapp.shell.currentWidget.content;
        return notebook.scrollToCell(notebook.widgets.find((x) => x.model.id === "answer-1"));
    """)
    answer = "//*[contains(@class, 'cm-content') and contains(., 'rose_1 =')]"
    click(webkit.find_element(By.XPATH, answer))
    keys = ActionChains(webkit).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
    keys.send_keys("value_1 = 17/7").perform()
    run.click()
    WebDriverWait(webkit, PATIENCE_MS / 1000).until(
        lambda x: "Total: 1 of 29" in x.execute_script(_LAST_OUTPUT)
    )
