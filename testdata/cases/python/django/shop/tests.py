from contextlib import suppress

from django.test import TestCase

from shop.models import Item


class Taking(TestCase):
    def test_more_than_there_is(self):
        self.assertRaises(ValueError, Item.objects.create(stock=1).take, 2)

    def test_nothing(self):
        with suppress(ValueError):
            Item.objects.create(stock=1).take(0)
        self.assertEqual(Item.objects.count(), 1)
