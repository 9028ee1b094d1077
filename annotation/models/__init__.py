from annotation.models.articles import Article, Band
from annotation.models.projects import Project

__all__ = ["Article", "Band", "Project"]
