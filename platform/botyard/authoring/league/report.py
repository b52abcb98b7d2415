"""A league's standings, as a table for the terminal and as JSON."""

from botyard.authoring.league.standings import League, Row
from botyard.authoring.metrics import RANK, Metric
from botyard.authoring.results import aligned
from engines import Json
from engines.english import counted

MOST_NAMED = 5


def as_json(row: Row) -> Json:
    member = row.member
    return {
        "bot": member.name,
        "rank": row.rank,
        "mu": row.skill.mu,
        "sigma": row.skill.sigma,
        "matches": member.matches,
        "rank_range": row.rank_range,
        "too_close_to_call": row.close_calls,
        "win_share": member.wins / member.seats if member.seats else None,
        "mean_score": member.scores / member.seats if member.seats else None,
        "faults": member.faults,
        "playing": member.playing,
    }


def as_text(league: League, heading: str) -> str:
    rows, metric = league.standings(), league.metric
    columns = ("Bot", "Rank", "Could be", "Mu", "Sigma", "Matches", "Win share", "Mean score", "Faults")
    notes = [_verdict(rows[0]) if rows[0].member.matches else "None of these bots has played yet."]
    if metric is not RANK:
        notes.append(f"Mu is the lead over the average bot, in {metric.unit}.")
    if not all(row.member.playing for row in rows):
        notes.append("A bot with a * is ranked by its saved matches, and plays no more.")
    if left_out := len(league.members) - len(rows):
        notes.append(
            f"Left out: {counted(left_out, 'saved bot')} that no match links to these. "
            "Add a bot that has played them."
        )
    return "\n\n".join(
        [heading, aligned([columns, *(_cells(row, metric) for row in rows)]), "\n".join(notes)]
    )


def _cells(row: Row, metric: Metric) -> list[str]:
    member, (mu, sigma), (best, worst) = row.member, row.skill, row.rank_range
    name = member.name if member.playing else f"{member.name} *"
    if not member.matches:
        return [name, "", "", "", "", "0", "", "", ""]
    return [
        name,
        str(row.rank),
        str(best) if best == worst else f"{best}-{worst}",
        f"{mu:.2f}" if metric is RANK else metric.shown(mu),
        metric.shown(sigma).removeprefix("+"),
        str(member.matches),
        f"{member.wins / member.seats:.1%}",
        f"{member.scores / member.seats:.1f}",
        str(member.faults),
    ]


def _verdict(leader: Row) -> str:
    if not leader.close_calls:
        return f"{leader.member.name} is clearly the best."
    rest = len(leader.close_calls) - MOST_NAMED
    names = ", ".join(leader.close_calls[:MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
    return f"{leader.member.name} leads, but it is too close to call with {names}."
