from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.workflows.tasks import run_jobs


def drain(*kinds):
    """Run the queued jobs, and those that they lead to, with no wait for edits to pause."""
    jobs = Job.objects.filter(kind__in=kinds) if kinds else Job.objects.all()
    for _ in range(20):
        if not jobs.filter(state=Job.State.WAITING).exists():
            return
        queue.hasten(jobs)
        run_jobs(jobs)
    raise AssertionError(f"Jobs never stop coming: {list(queue.waiting())}")
