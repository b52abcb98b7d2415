from django.urls import path

from arena.web.views import live, live_actions, live_starting

urlpatterns = [
    path("play/", live_starting.lobby, name="lobby"),
    path("games/<slug:game>/play/", live_starting.start, name="play"),
    path("matches/<id:match_id>/play/", live_starting.start_from, name="play_from"),
    path("play/<id:live_id>/", live.live_match, name="live"),
    path("play/<id:live_id>/join/<slug:invitation>/", live.join, name="join_live"),
    path("play/<id:live_id>/leave/", live.leave, name="leave_live"),
    # What the page's script calls
    path("play/<id:live_id>/state/", live_actions.state),
    path("play/<id:live_id>/move/", live_actions.move),
    path("play/<id:live_id>/take-back/", live_actions.take_back),
    path("play/<id:live_id>/hint/", live_actions.hint),
    path("play/<id:live_id>/replace/", live_actions.replace),
]
