"""Who is making a request, and what they may do."""
