from annotation.workbench.models.jobs import Job
from annotation.workbench.models.people import ApiToken, Attempt, Member, Role, SignInLink

__all__ = ["ApiToken", "Attempt", "Job", "Member", "Role", "SignInLink"]
