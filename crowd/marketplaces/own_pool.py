"""The own pool as a marketplace. Its seats are invitations, and its books are the payout sheets."""

from collections import Counter
from decimal import Decimal

from django.db.models import Sum

from crowd.marketplaces.interface import Account, Books, Marketplace
from crowd.models import Campaign
from crowd.pay.payouts import amounts


class OwnPool(Marketplace):
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def account(self) -> Account:
        return Account(self.campaign.currency, None, Decimal(0))

    def recorded(self) -> Books:
        paid = self.campaign.entries.filter(payout_line__payout__paid_at__isnull=False)
        return Books(Counter(dict(paid.values_list("worker__name").annotate(Sum("cents")))))

    def books(self) -> Books:
        books = Books()
        for payout in self.campaign.payouts.exclude(paid_at=None):
            books.paid.update(dict(amounts(payout)))
        return books
