import re

from django.test import Client

from arena.accounts import admission
from arena.accounts.models import Invitation, User
from tests.accounts.visits import at_once, log_in, sign_up


def test_a_teacher_admits_a_class_by_a_code_and_then_withdraws_it(client, staff, settings):
    settings.BOTYARD_SIGN_UPS_PER_HOUR = 1
    client.force_login(staff)
    client.post("/people/sign-up/", {"mode": "invitation"})
    page = client.post("/people/invitations/", {"name": "Year 12", "places": 30}, follow=True).text
    link, code = re.search(r'href="(/signup/\?code=([^"]+))', page).groups()
    assert f'value="{code}"' in Client().get(link).text
    assert "use a private window" in client.get(link, follow=True).text

    assert list(sign_up("stranger").context["form"].errors) == ["code"]
    assert "not valid" in sign_up("stranger", code="AAAA-AAAA-AAAA").text
    assert sign_up("ada", code=code).status_code == 302
    assert sign_up("bo", code=code.lower().replace("-", " ")).status_code == 302
    found = client.get("/people/", {"q": "year 12"})
    assert [person.username for person in found.context["page"]] == ["bo", "ada"]
    assert "2 of 30" in found.text

    client.post(f"/people/invitations/{Invitation.objects.get().pk}/withdraw/")
    assert "not valid" in sign_up("late", code=code).text
    assert log_in("ada").status_code == 302


def test_closed_sign_up_takes_no_code_either(client, staff):
    code = Invitation.objects.create(name="Club", places=5).code
    client.force_login(staff)
    client.post("/people/sign-up/", {"mode": "closed"})
    assert "Sign-up is closed" in Client().get("/signup/").text
    assert sign_up("ada", code=code).status_code == 403
    client.post("/people/sign-up/", {"mode": "open"})
    assert sign_up("ada").status_code == 302


def test_a_code_typed_before_sign_up_was_opened_to_all_still_counts(db):
    invitation = Invitation.objects.create(name="Club", places=5)
    admission.set_mode("open")
    sign_up("ada", code=invitation.code)
    assert User.objects.get().invitation == invitation


def test_open_sign_up_has_a_box_for_a_code_while_one_works(client, db):
    assert "Invitation code" not in client.get("/signup/").text
    admission.invite("Club", 5)
    assert "Invitation code (optional)" in client.get("/signup/").text
    assert sign_up("ada", code="").status_code == 302


def test_someone_with_an_account_is_told_that_a_codes_link_has_not_put_them_in_its_class(client, owner):
    invitation = admission.invite("Club", 5)
    page = client.get(f"/signup/?code={invitation.written}").text
    to_log_in = re.search(r'Have an account\? <a href="(.*?)"', page)[1]
    assert (
        "To join Club"
        in client.get(log_in(owner.username, client=client, path=to_log_in).url, follow=True).text
    )
    invitation.school_class.students.add(owner)
    assert "To join Club" not in client.get(f"/signup/?code={invitation.written}", follow=True).text


def test_a_code_admits_no_more_than_its_places_however_many_come_at_once(transactional_db):
    admission.set_mode("invitation")
    code = Invitation.objects.create(name="Club", places=3).code
    answers = at_once(lambda number: sign_up(f"user{number}", code=code), 8)
    assert User.objects.count() == 3
    assert sum("used up" in answer.text for answer in answers) == 5
