from celery import Celery

app = Celery("bnsite")
app.config_from_object("django.conf:settings", namespace="CELERY")

WORK = "bnsite.work"


def wake_worker() -> None:
    app.send_task(WORK)
