from bnsite.pipeline.models.intake import Expected, Sheet, Slice, Upload
from bnsite.pipeline.models.jobs import Job, KeptPass, Worker

__all__ = ["Expected", "Job", "KeptPass", "Sheet", "Slice", "Upload", "Worker"]
