"""A local league: who plays whom, the standings, and the file that keeps its matches."""
