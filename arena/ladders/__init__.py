"""Running TrueSkill rankings.

Doors read with `standings` and `history`, and act with `entries` (owners), `founding`, `rulings` and
`archive` (staff). The scheduler calls `scheduling`, which drives `ratings`, `matchmaking` and `finals`.
"""
