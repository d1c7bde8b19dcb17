from celery import Celery

app = Celery("bnsite")
app.config_from_object("django.conf:settings", namespace="CELERY")

WORK = "bnsite.work"


def wake_worker() -> None:
    # No waiting for a broker that is down: a sweeper sends another.
    app.send_task(WORK, retry=False)
