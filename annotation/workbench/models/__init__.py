from annotation.workbench.models.alerts import Alerting
from annotation.workbench.models.figures import Reconciled, SheetTotal, Summary, WorkerAgreement
from annotation.workbench.models.jobs import Job
from annotation.workbench.models.people import ApiToken, Attempt, Member, Role, SignInLink

__all__ = [
    "Alerting",
    "ApiToken",
    "Attempt",
    "Job",
    "Member",
    "Reconciled",
    "Role",
    "SheetTotal",
    "SignInLink",
    "Summary",
    "WorkerAgreement",
]
