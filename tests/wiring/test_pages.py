from playwright.sync_api import expect


def test_an_admin_logs_in_with_a_browser(page, live_server, django_user_model):
    django_user_model.objects.create_superuser("staff", password="staff's password")
    page.goto(f"{live_server.url}/admin/login/?next=/admin/")
    page.fill("[name=username]", "staff")
    page.fill("[name=password]", "staff's password")
    page.press("[name=password]", "Enter")
    expect(page.locator("#user-tools")).to_contain_text("staff")


def test_errors_on_a_page_are_collected(page, console_errors):
    with page.expect_event("pageerror"):
        page.set_content("<script>console.error('logged'); throw new Error('thrown')</script>")
    assert [error.split()[0] for error in console_errors] == ["logged", "thrown"]
    console_errors.clear()
