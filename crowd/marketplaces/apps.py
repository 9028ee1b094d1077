from django.apps import AppConfig


class MarketplacesConfig(AppConfig):
    name = "crowd.marketplaces"
    duties = {"quick": ["crowd.marketplaces.tending.tend"]}
