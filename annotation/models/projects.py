from django.db import models

from crowd.models import Campaign


class Project(models.Model):
    name = models.SlugField(max_length=60, unique=True)
    campaign = models.OneToOneField(Campaign, models.PROTECT, related_name="project")
    workflow = models.CharField(max_length=20, default="modal")
    six_strengths = models.BooleanField(default=False)
    # No person answered: exports say so.
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
