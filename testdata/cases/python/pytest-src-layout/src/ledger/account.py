import asyncio


class Account:
    def __init__(self, owner):
        if not owner:
            raise ValueError("no owner")  # want:caught
        self.balance, self.closed = 0, False

    def deposit(self, amount):
        if amount < 0:
            raise ValueError("negative")  # want:caught
        if amount == 0:
            raise ValueError("nothing")  # want:survived
        if amount > 10**6:
            raise ValueError("too much")  # want:unfired
        self.balance += amount or int("no amount")

    async def withdraw(self, amount):
        await asyncio.sleep(0)
        if amount > self.balance:
            raise PermissionError("overdrawn")  # want:caught
        self.balance -= amount

    def close(self):
        if self.closed:
            raise RuntimeError("closed twice")  # want:caught
        self.closed = True
