"""How the site is doing: /healthz for anyone, and a status page and Prometheus metrics for staff."""
