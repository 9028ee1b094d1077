from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"
    duties = {
        "quick": ["annotation.advancing.advance"],
        "slow": [
            "annotation.background.analyse_some",
            "annotation.drafts.draft_some",
            "annotation.thrifty.retraining.retrain",
        ],
    }

    def ready(self) -> None:
        from annotation.workflows import WORKFLOWS
        from crowd.kinds import KINDS

        for workflow in WORKFLOWS.values():
            KINDS.update({kind.name: kind for kind in workflow.kinds})
