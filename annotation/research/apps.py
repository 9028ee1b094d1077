from django.apps import AppConfig


class ResearchConfig(AppConfig):
    name = "annotation.research"
    duties = {
        "quick": ["annotation.research.index.index_some"],
        "slow": ["annotation.research.statistics.keep_fresh"],
    }

    def ready(self) -> None:
        from annotation.research.index import mark_stale
        from annotation.workflows import tree_planned

        tree_planned.connect(mark_stale)
