from ledger.account import Account

__all__ = ["Account"]
