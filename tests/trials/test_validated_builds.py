"""A submission keeps the build that passed its validation, on every worker."""

import io
from contextlib import ExitStack

import pytest

from arena.live.warm import _entrant
from arena.matches import leases
from arena.matches.models import Match, SeatLog
from arena.matches.queue import queue_deal
from arena.matches.records import record_of
from arena.matches.terms import default_terms
from arena.matches.workers import WorkerProcess, seating
from arena.runner import Build, Runner
from arena.sandbox import choose_confinement
from arena.submissions.uploads import submit
from arena.trials.validation import validate_submissions
from tests.cast import GAME, random_record, upload
from tests.intake.packing import zipped
from tests.runner.installed import NEEDS
from tests.runner.scripted import KYOTO
from tests.runner.test_choosing import IN_ONE_SEAT, project_files, short_trials, work  # noqa: F401 (fixtures)
from tests.trials.test_validation import validated

pytestmark = pytest.mark.usefixtures("house_bots")


@pytest.fixture
def new_worker(tmp_path_factory):
    """Each has an empty cache."""

    def make():
        runner = cleanup.enter_context(Runner(tmp_path_factory.mktemp("bots"), choose_confinement()))
        return WorkerProcess(runner, choose_confinement(), ["python", "cpp"])

    with ExitStack() as cleanup:
        yield make


def sent(owner, rule):
    return submit(owner, GAME, "bot", "bot.zip", io.BytesIO(zipped(project_files(rule)))).submission


def played(submission, players, worker):
    (match,) = queue_deal(default_terms(KYOTO), [submission] * players, "challenge", rotate=False)
    assert worker.play_next()
    return Match.objects.get(pk=match.pk)


def begun():
    validate_submissions()
    return leases.claim(["python"])


def finish(attempt, build, faulted=False):
    match = Match.objects.get(pk=attempt.match_id)
    record = random_record(match, faulted=range(4) if faulted else ())
    record["seats"] = [seat | {"build": build} for seat in record["seats"]]
    return leases.finish(attempt, record)


def standing(submission):
    validate_submissions()
    submission.refresh_from_db()
    return submission.status, submission.build


@NEEDS["cpp"]
def test_another_worker_plays_the_projects_build_with_no_trial(owner, new_worker, work):  # noqa: F811
    submission = validated(sent(owner, IN_ONE_SEAT % (3, 1)), new_worker())
    assert (submission.status, submission.build) == ("ready", "project")
    assert work == ["build", "trial", "build", "trial"]
    match = played(submission, 3, new_worker())
    assert (match.has_fault, work[4:]) == (False, ["build"])
    assert "build" not in record_of(match)["seats"][0]
    in_a_live_match = _entrant(submission)
    assert (in_a_live_match.validated, in_a_live_match.build) == (True, Build.PROJECT)


@NEEDS["cpp"]
def test_a_plain_build_that_faults_later_tells_its_owner_alone_what_was_unset(owner, new_worker, work):  # noqa: F811
    worker = new_worker()
    submission = validated(sent(owner, IN_ONE_SEAT % (2, 1)), worker)
    assert (submission.status, submission.build) == ("ready", "plain")
    match = played(submission, 2, worker)
    log = SeatLog.objects.get(seat__match=match, seat__number=1)
    assert (log.seat.fault, work) == ("start", ["build", "trial"])
    assert "not set: SWITCH." in log.text
    assert "SWITCH" not in str(record_of(match))


def test_a_late_or_second_result_and_a_later_match_change_no_build(owner):
    submission, stalled = upload(owner), begun()
    leases.hand_back(stalled)
    fresh = begun()
    assert not finish(stalled, "plain")
    assert standing(submission) == ("pending", "first")
    assert finish(fresh, "project")
    assert not finish(fresh, "plain")
    assert standing(submission) == ("ready", "project")
    queue_deal(default_terms(KYOTO), [submission] * 2, "challenge", rotate=False)
    assert finish(begun(), "plain")
    assert standing(submission) == ("ready", "project")
    assert set(type(submission).objects.exclude(pk=submission.pk).values_list("build", flat=True)) == {
        "first"
    }


def test_a_rejected_upload_that_is_sent_again_has_its_build_chosen_afresh(owner):
    submission = upload(owner)
    finish(begun(), "project", faulted=True)
    assert standing(submission) == ("rejected", "first")
    assert standing(upload(owner)) == ("pending", "first")
    again = begun()
    assert {entrant.build for entrant in seating(again.match_id)[1]} == {Build.FIRST}
    finish(again, "plain")
    assert standing(submission) == ("ready", "plain")


def test_an_earlier_validation_match_that_staff_revive_changes_no_build(owner):
    submission = upload(owner)
    earlier = Match.objects.filter(pk=begun().match_id)
    earlier.update(status=Match.Status.FAILED, held_until=None)
    assert standing(submission) == ("rejected", "first")
    upload(owner)
    finish(begun(), "project")
    leases.try_again(earlier)
    assert finish(leases.claim(["python"]), "plain")
    assert standing(submission) == ("ready", "project")
