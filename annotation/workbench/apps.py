from django.apps import AppConfig


class WorkbenchConfig(AppConfig):
    name = "annotation.workbench"
    duties = {"slow": ["annotation.workbench.jobs.run_next"]}
