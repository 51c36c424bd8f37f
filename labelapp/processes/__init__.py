"""Starting, sharing and stopping the processes of one installation."""
