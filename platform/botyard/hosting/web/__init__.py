"""The web server. An event loop does all the waiting for clients, and a few threads run Django.

gunicorn forks and restarts the processes (`server`). In each, uvicorn speaks HTTP, with deadlines of ours
(`connections`). A request reaches a thread only once it is whole, and the thread is free again before the
response is sent (`gateway`). Large bodies wait on disk (`spools`), and long polls wait in the event loop
(`news`). docs/running-a-site.md states the `limits`.
"""
