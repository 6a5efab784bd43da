"""The machine history in SQLite, and the file that holds the open work."""

from workbench.store.database import History
from workbench.store.work import WORK_SUFFIX, SavedWork, load_work, save_work

__all__ = ["WORK_SUFFIX", "History", "SavedWork", "load_work", "save_work"]
