"""The Machines workspace: the history of each machine, its trends and its reports."""
