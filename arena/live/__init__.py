"""Live matches: those with people in some seats. docs/architecture.md describes how one flows."""
