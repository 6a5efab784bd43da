"""``search_path add|remove user|machine FOLDER`` edits Windows' PATH for the installer.

NSIS would cut a long PATH short at its string limit.
"""

import sys
import winreg

KEYS = {
    "user": (winreg.HKEY_CURRENT_USER, "Environment"),
    "machine": (winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"),
}

action, scope, folder = sys.argv[1:]
with winreg.CreateKeyEx(*KEYS[scope], access=winreg.KEY_READ | winreg.KEY_WRITE) as key:
    try:
        old, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        old, kind = "", winreg.REG_EXPAND_SZ
    entries = [entry for entry in old.split(";") if entry.casefold() != folder.casefold()] if old else []
    winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries + [folder] * (action == "add")))
