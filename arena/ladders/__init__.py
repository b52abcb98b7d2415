"""Running TrueSkill rankings.

Pages and the API read through `queries`, `standings` and `history`. Owners act through `entries`, and staff
through `configuration`, `deadlines`, `moderation` and `archive`. The scheduler calls `scheduling`, which runs
`ratings`, `matchmaking` and `finals`.
"""
