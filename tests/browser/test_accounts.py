from playwright.sync_api import expect

from tests.support.browser import Workspace, press, violations
from tests.support.people import PASSWORD

PHONE = {"width": 390, "height": 800}


def assert_accessible(page):
    assert violations(page, ("minor", "moderate", "serious", "critical")) == []


def test_work_follows_a_learner_to_another_device_until_they_delete_it(visit):
    school = visit()
    school.run("kubectl run from-school --image=nginx")
    page = school.page
    page.get_by_role("link", name="Sign in").click()
    page.get_by_role("link", name="Create an account").click()
    expect(page.get_by_label("No, keep it")).to_be_checked()
    page.get_by_label("Yes, add it").check()
    assert_accessible(page)
    page.get_by_label("User name").fill("学習者 7")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The same password again").fill(PASSWORD)
    page.get_by_role("button", name="Create an account").dblclick()
    expect(page.locator("#account")).to_contain_text("学習者 7")
    school.shows("pod/from-school created")

    home = visit(viewport=PHONE, color_scheme="dark")
    home.run("kubectl run from-home --image=nginx")
    phone = home.page
    phone.get_by_role("link", name="Sign in").click()
    phone.get_by_label("User name").fill("学習者　７")
    phone.get_by_label("Password").fill(PASSWORD)
    phone.get_by_label("Yes, add it").check()
    press(phone, "Sign in")
    school.shows("pod/from-home created")
    phone.get_by_role("link", name="See what was set aside").click()
    expect(phone.get_by_role("heading", name="Attempts set aside")).to_be_visible()
    assert_accessible(phone)
    press(phone, "Switch to it")
    school.shows("pod/from-school created")

    second_tab = Workspace(page.context.new_page()).open("/en/sandbox/")
    page.click("#account")
    press(page, "Sign out")
    expect(second_tab.output).not_to_contain_text("from-school")

    phone.get_by_role("link", name="Delete your account").click()
    phone.get_by_label("Current password").fill(PASSWORD)
    press(phone, "Delete for good")
    expect(phone.get_by_role("status")).to_have_text("Your data is deleted.")
    phone.get_by_role("button", name="Close").click()
    expect(phone.get_by_role("status")).to_have_count(0)
