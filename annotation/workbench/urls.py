from django.urls import include, path

from annotation.workbench.views import entrance, gold, money, projects, setup, tasks, team, workers

app_name = "workbench"
in_project = [
    path("", projects.dashboard, name="dashboard"),
    path("agreement/", projects.agreement, name="agreement"),
    path("jobs/live/", projects.live_jobs, name="live_jobs"),
    path("articles/", setup.articles, name="articles"),
    path("articles/<int:pk>/withdraw/", setup.withdraw, name="withdraw"),
    path("launch/", setup.launch, name="launch"),
    path("launch/pilot/", setup.pilot, name="pilot"),
    path("launch/all/", setup.launch_all, name="launch_all"),
    path("pause/", setup.pause, name="pause"),
    path("resume/", setup.resume, name="resume"),
    path("settings/", setup.settings, name="settings"),
    path("tasks/", tasks.tasks, name="tasks"),
    path("tasks/<slug:key>/", tasks.preview, name="preview"),
    path("tasks/<slug:key>/page/", tasks.worker_page, name="worker_page"),
    path("tasks/<slug:key>/text/", tasks.text, name="text"),
    path("tasks/<slug:key>/rules/", tasks.rules, name="rules"),
    path("workers/", workers.workers, name="workers"),
    path("workers/<int:pk>/", workers.worker, name="worker"),
    path("workers/<int:pk>/act/", workers.act, name="worker_action"),
    path("gold/", gold.gold, name="gold"),
    path("gold/<int:pk>/", gold.question, name="gold_question"),
    path("gold/<int:pk>/retire/", gold.retire, name="retire_gold"),
    path("money/", money.money, name="money"),
    path("money/sheets/", money.new_sheet, name="new_sheet"),
    path("money/sheets/<int:pk>/", money.download, name="sheet"),
    path("money/sheets/<int:pk>/paid/", money.paid, name="sheet_paid"),
    path("members/", team.members, name="members"),
    path("members/<int:pk>/", team.member, name="member"),
    path("alerts/", team.alerts, name="alerts"),
    path("alerts/test/", team.test_alert, name="test_alert"),
]
urlpatterns = [
    path("", projects.projects, name="projects"),
    path("signin/", entrance.sign_in, name="signin"),
    path("signin/<slug:secret>/", entrance.link, name="link"),
    path("signout/", entrance.sign_out, name="signout"),
    path("account/", entrance.account, name="account"),
    path("account/tokens/", entrance.add_token, name="add_token"),
    path("account/tokens/<int:pk>/revoke/", entrance.revoke_token, name="revoke_token"),
    path("api/docs/", entrance.api_reference, name="api_reference"),
    path("projects/<slug:name>/", include(in_project)),
]
