from django.db import models


class Item(models.Model):
    stock = models.IntegerField()

    def take(self, count):
        if count < 1:
            raise ValueError("take at least one")  # want:survived
        if count > self.stock:
            raise ValueError("not in stock")  # want:caught
        if count > 100:
            raise ValueError("too many")  # want:unfired
        self.stock -= count
        self.save()
