import io

from django.utils import timezone

from arena.ladders.configuration import create_ladder
from arena.ladders.entries import enter
from arena.matches.models import Match
from arena.matches.queue import cancel
from arena.matches.records import record_of
from arena.runner import Clock
from arena.submissions.uploads import submit
from arena.trials.validation import validate_submissions
from botyard.hosting.scheduler import schedule_once
from tests.cast import GAME, ready, upload
from tests.intake.packing import zipped
from tests.runner.scripted import source


def validated(submission, worker):
    assert validate_submissions()
    assert not validate_submissions()
    assert worker.play_next()
    assert validate_submissions()
    submission.refresh_from_db()
    return submission


def test_a_bot_that_plays_its_match_is_ready_and_becomes_current(house_bots, owner, worker):
    submission = validated(upload(owner), worker)
    assert (submission.status, submission.bot.current) == ("ready", submission)
    assert Match.objects.get().seats.count() == 4


def test_a_site_plays_the_defaults_of_parameters_and_keeps_them_private(house_bots, owner, worker):
    text = source(start="assert message['params'] == {'secret_depth': 3}")
    archive = zipped({"main.py": text.encode(), "bot.toml": b"[params]\nsecret_depth = 3"})
    submission = validated(submit(owner, GAME, "tuned", "bot.zip", io.BytesIO(archive)).submission, worker)
    assert submission.status == "ready", submission.log
    assert "secret_depth" not in str(record_of(Match.objects.get()))


def test_a_faulty_update_is_rejected_with_reason_and_log_while_the_old_plays_on(house_bots, owner, worker):
    old = ready(owner)
    new = validated(upload(owner, text=source(turn="move = 'my secret plan'")), worker)
    assert (new.status, new.bot.current) == ("rejected", old)
    assert "The bot chose a move that was not legal." in new.message
    assert "my secret plan" in new.log
    assert "my secret plan" not in new.message


def test_a_validation_that_is_never_played_does_not_leave_the_submission_stuck(house_bots, owner):
    submission = upload(owner)
    validate_submissions()
    cancel(Match.objects.all())
    validate_submissions()
    submission.refresh_from_db()
    assert (submission.status, "no fault of the bot" in submission.message) == ("rejected", True)
    upload(owner)
    validate_submissions()
    assert Match.objects.filter(status="queued").count() == 1


def test_a_language_that_no_worker_has_is_rejected_with_what_to_install(house_bots, owner, worker):
    submission = submit(owner, GAME, "crab", "main.rs", io.BytesIO(b"fn main() {}")).submission
    validate_submissions()
    assert not validate_submissions(), "with no worker present, it waits"
    worker.beat()
    assert validate_submissions()
    submission.refresh_from_db()
    assert (submission.status, Match.objects.get().status) == ("rejected", "cancelled")
    assert submission.message.startswith("Rust is unavailable on this site. Ask its staff to install rustc")


def test_a_bot_is_validated_with_the_most_time_and_memory_of_the_ladders_it_is_on(house_bots, owner):
    entered, other = upload(owner, "entered"), upload(owner, "other")
    enter(create_ladder(GAME, "slow", "Slow", bank_ms=60_000, increment_ms=1), entered.bot)
    enter(create_ladder(GAME, "large", "Large", memory_mib=2048), entered.bot)
    over = create_ladder(GAME, "over", "Over", start_ms=90_000)
    enter(over, entered.bot)
    over.update(frozen_at=timezone.now(), finished_at=timezone.now())
    schedule_once()
    assert entered.validations.get().match.deal.clock == Clock(bank_ms=60_000, memory_mib=2048)
    assert other.validations.get().match.deal.clock == Clock()
