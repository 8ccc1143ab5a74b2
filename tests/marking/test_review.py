"""The queue of reasons for review, in a real browser."""

from playwright.sync_api import expect

from tests.marking_page import Server
from tests.small import Small, work


def test_one_action_accepts_all_that_share_a_reason(browser, tmp_path):
    kit = Small.create(tmp_path / "kit", "lab")
    kit.roster("id,name\nada,<b>Ada</b> Testwell\nbo,Bo Mockson\ncy,Cy Fakeley\ndi,Di Sampleton")
    kit.download({f"{s}.ipynb": work(3, "Zero.") for s in ("ada", "bo", "cy")} | {"di.ipynb": "{"})
    for student in ("ada", "bo", "cy"):
        kit.mark(student, 1, referred="Copied?" if student == "cy" else "")
    server, page = Server(kit), browser.new_page()

    def final():
        return [student for student, each in kit.grade("lab").items() if each["final"]]

    try:
        page.goto(server.links["Ann"])
        page.click("text=Review 3 reasons")
        unknown = page.locator(".reason", has_text="time of submission is unknown")
        expect(unknown).to_contain_text("<b>Ada</b> Testwell (ada)")
        expect(page.locator(".reason button")).to_have_count(1)
        kit.download({"bo.ipynb": work(2, "Zero.")})  # which the open page does not show
        unknown.locator("button").click()
        expect(page.locator(".rows")).to_contain_text("For 2 hand-ins, by Ann")
        assert final() == ["ada"]
        page.click("text=Reopen")
        expect(unknown.locator("input:checked")).to_have_count(3)
        unknown.get_by_label("ada").uncheck()
        unknown.locator("button").click()
        page.locator(".reason", has_text="order of attempts").locator("button").click()
        expect(page.locator(".rows li")).to_have_count(2)
        assert final() == ["bo"]
        page.locator(".reason", has_text="Copied?").locator("a").click()
        expect(page.locator("#text")).to_contain_text("Zero.")
    finally:
        page.close()
        server.kill()
