import pytest

from arena.intake import MAX_UPLOAD_BYTES
from arena.submissions import uploads
from arena.submissions.models import Submission
from tests.api.calls import call, get, refusal, send_file
from tests.cast import upload


def test_an_upload_answers_201_with_a_pending_submission(owner):
    response = send_file(owner, name="<b>Bold</b>")
    assert response.status_code == 201
    assert (response.json()["status"], response.json()["bot"]) == ("pending", "<b>Bold</b>")
    assert get(f"submissions/{response.json()['id']}", owner) == response.json()
    assert send_file(owner).json()["id"] == response.json()["id"]


def test_the_validation_log_is_for_the_owner_and_staff(owner, rival, staff):
    submission = upload(owner)
    uploads.conclude(submission, Submission.Status.REJECTED, "It crashed.", "private")
    answers = [get(f"submissions/{submission.pk}", user) for user in (None, rival, owner, staff)]
    assert [answer["log"] for answer in answers] == [None, None, "private", "private"]
    assert {answer["message"] for answer in answers} == {"It crashed."}


def test_writing_needs_a_valid_token(db):
    assert refusal(send_file(None)) == (401, "This needs a token: send `Authorization: Bearer <token>`.")
    assert refusal(call("post", "submissions", token="guess"))[0] == 401
    assert not Submission.objects.exists()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"game": "chess"}, "There is no game 'chess'"),
        ({"name": "a\0"}, "control characters"),
        ({"file": "not a file"}, "file: Field required"),
        ({"content": b"PK\3\4 cut short", "filename": "bot.zip"}, "zip"),
        ({"content": bytes(MAX_UPLOAD_BYTES + 10**6)}, "over 20 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_gets_a_sentence_that_names_the_cause(owner, fields, cause):
    status, detail = refusal(send_file(owner, **fields))
    assert (status, cause in detail) == (400, True), detail


@pytest.mark.parametrize(
    ("method", "route", "status"),
    [
        ("get", "submissions/7", 404),
        ("get", "submissions/seven", 400),
        ("get", f"submissions/{10**30}", 400),
        ("get", "nowhere", 404),
        ("post", "nowhere", 404),
        ("delete", "matches", 405),
    ],
)
def test_every_error_has_the_same_shape(db, method, route, status):
    assert refusal(call(method, route))[0] == status


def test_a_broken_multipart_body_is_a_400(owner):
    response = call("post", "submissions", owner, data=b"junk", content_type="multipart/form-data")
    assert refusal(response)[0] == 400
