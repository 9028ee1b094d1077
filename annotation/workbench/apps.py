from django.apps import AppConfig


class WorkbenchConfig(AppConfig):
    name = "annotation.workbench"
    duties = {
        "quick": [
            "annotation.workbench.figures.summary.summarise",
            "annotation.workbench.figures.forecast.keep_estimate",
            "annotation.workbench.figures.thrift.keep_thrift",
            "annotation.workbench.alerts.sending.send_due",
        ],
        "slow": [
            "annotation.workbench.jobs.run_next",
            "annotation.workbench.figures.forecast.refresh_estimate",
        ],
    }
