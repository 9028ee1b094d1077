from annotation.exporting import finished_documents
from sayso.scoring import score
from tests.helpers import samples


def test_articles_go_from_launch_through_tests_and_gold_to_a_paid_corpus(make_world, name):
    world = make_world(samples(2), screened=True)
    market = world.market(name).start()
    world.run(seconds_each=9)
    assert score(samples(2), finished_documents(world.project)).as_dict()["labelled"] > 90
    market.assert_square()
    assert 1_000_000 - market.stand_in.balance == world.campaign.spent
    assert world.campaign.reserved == 0
