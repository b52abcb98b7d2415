"""Running a site: its processes, database, broker, scheduler, backups and monitoring."""
