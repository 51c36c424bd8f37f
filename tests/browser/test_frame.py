"""What base.html gives every page."""

from playwright.sync_api import expect


def test_chosen_theme_is_remembered(open_browser, ann):
    page = open_browser(ann, color_scheme="light")
    page.goto("/account/")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("button", name="Switch between light and dark").click()
    expect(page.locator("html")).to_have_css("color-scheme", "light dark")


def test_htmx_sends_the_csrf_token_and_shows_a_failure(open_browser, ann, expected_errors):
    expected_errors += ["404"]
    page = open_browser(ann)
    page.goto("/account/")
    # Without the token the answer would be 403.
    page.evaluate("htmx.ajax('POST', '/jobs/999/cancel/', {source: 'main', swap: 'none'})")
    expect(page.get_by_role("alert")).to_have_text("That no longer exists. Reload the page.")


def test_inline_script_is_refused_and_reported(open_browser, ann, expected_errors):
    expected_errors += ["Content Security Policy"]
    page = open_browser(ann)
    page.goto("/account/")
    with page.expect_console_message(lambda message: message.type == "error"):
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
