from sayso_site.settings import *  # noqa: F403
